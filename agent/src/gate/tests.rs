//! Random chats, judged by a ledger that restates the rules from the list of what happened.

use proptest::prelude::*;
use webmcp::{Annotations, Definition, DocumentId, ToolId};

use super::*;

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a test holds only a few")]
enum Step {
    Call(Tool, Choice),
    Navigate(Url),
    Write(Url),
    Read(Origin),
}

#[expect(clippy::large_enum_variant, reason = "a test holds only a few")]
enum Fact {
    Seen(Origin),
    Untrusted(Origin),
    Wrote(Url),
    Direction(Origin, Origin),
    Approved(Tool),
}

fn origin() -> impl Strategy<Value = Origin> {
    let web = |url| Just(Origin::parse(url).unwrap());
    prop_oneof![
        6 => web("https://a.test"),
        1 => web("https://b.test"),
        1 => Just(Origin::Opaque(1)),
    ]
}

fn url() -> impl Strategy<Value = Url> {
    "(https://[ab][.]test|file://)/[xy]".prop_map(|url| url.parse().unwrap())
}

fn tool() -> impl Strategy<Value = Tool> {
    use ToolKind::*;
    let kind = prop::sample::select(&[
        Script,
        Script,
        Script,
        WaitingForm,
        AutoSubmitForm,
        PlainForm,
    ]);
    let hint = || prop::bool::weighted(0.2);
    (origin(), kind, hint(), hint(), hint()).prop_map(|(origin, kind, read, untrusted, grave)| {
        Tool {
            id: ToolId(0),
            provenance: Default::default(),
            tab: TabId(0),
            document: DocumentId(0),
            origin,
            kind,
            definition: Definition {
                annotations: Some(Annotations {
                    read_only_hint: read,
                    untrusted_content_hint: untrusted,
                    consequential_hint: grave,
                    debugging: false,
                }),
                ..Definition::default()
            },
        }
    })
}

fn step() -> impl Strategy<Value = Step> {
    use Choice::*;
    let choice = prop::sample::select(&[Deny, Once, ForChat, Always]);
    prop_oneof![
        12 => (tool(), choice).prop_map(|(tool, choice)| Step::Call(tool, choice)),
        2 => url().prop_map(Step::Navigate),
        1 => url().prop_map(Step::Write),
        1 => origin().prop_map(Step::Read),
    ]
}

struct Ledger(Vec<Fact>);

impl Ledger {
    fn allow(&mut self, tool: &Tool, reasons: Vec<Reason>) {
        for reason in reasons {
            match reason {
                Reason::CrossOrigin { from, to } => {
                    let direction = |from| Fact::Direction(from, to.clone());
                    self.0.extend(from.into_iter().map(direction));
                }
                _ => self.0.push(Fact::Approved(tool.clone())),
            }
        }
    }

    fn is_tainted(&self) -> bool {
        self.0.iter().any(|fact| matches!(fact, Fact::Untrusted(_)))
    }

    fn may_send(&self, to: &Origin) -> bool {
        let recent = || {
            self.0
                .iter()
                .rev()
                .take_while(|it| !matches!(it, Fact::Untrusted(_)))
        };
        self.0.iter().all(|fact| match fact {
            Fact::Seen(from) | Fact::Untrusted(from) if from != to => {
                recent().any(|it| matches!(it, Fact::Direction(a, b) if (a, b) == (from, to)))
            }
            _ => true,
        })
    }

    fn may_call(&self, tool: &Tool, granted: &[Tool]) -> bool {
        let (mut approved, mut sources) = (granted.contains(tool), Vec::new());
        approved |= tool.kind == ToolKind::WaitingForm;
        for fact in &self.0 {
            match fact {
                Fact::Approved(other) => approved |= other == tool,
                Fact::Untrusted(origin) if !sources.contains(&origin) => {
                    sources.push(origin);
                    approved = false;
                }
                _ => {}
            }
        }
        let hints = tool.definition.hints();
        let fills = matches!(tool.kind, ToolKind::WaitingForm | ToolKind::PlainForm);
        !hints.consequential_hint
            && self.may_send(&tool.origin)
            && (approved || (hints.read_only_hint && !fills))
    }

    fn may_go(&self, url: &Url) -> bool {
        let wrote = self
            .0
            .iter()
            .any(|it| matches!(it, Fact::Wrote(it) if it == url));
        url.scheme() == "https"
            && (wrote || (!self.is_tainted() && self.may_send(&Origin::of(url).unwrap())))
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_call_runs_unasked_exactly_when_the_rules_allow(
        top in origin(),
        mut granted in prop::collection::vec(tool(), 0..8),
        steps in prop::collection::vec(step(), 0..40),
    ) {
        let mut grants: Vec<_> = granted.iter().map(Grant::for_tool).collect();
        granted.retain(|tool| matches!(tool.origin, Origin::Tuple(_)));
        let (mut chat, schema) = (ChatState::default(), Schema::compile(None));
        chat.note_page(TabId(0), &top);
        let mut ledger = Ledger(vec![Fact::Seen(top)]);
        for step in steps {
            match step {
                Step::Write(url) => {
                    chat.note_message(&format!("Go to {url}, please."));
                    ledger.0.push(Fact::Wrote(url));
                }
                Step::Read(origin) => {
                    chat.note_untrusted(&origin);
                    ledger.0.push(Fact::Untrusted(origin));
                }
                Step::Navigate(url) => {
                    let verdict = decide(Action::Navigate(&url), Some(&chat), &grants);
                    prop_assert_eq!(verdict == Verdict::Run, ledger.may_go(&url));
                }
                Step::Call(tool, choice) => {
                    let action = Action::Call { tool: &tool, schema: &schema, input: Some("{}") };
                    let verdict = decide(action, Some(&chat), &grants);
                    prop_assert_eq!(verdict == Verdict::Run, ledger.may_call(&tool, &granted));
                    if let Verdict::Ask(question) = verdict {
                        if choice == Choice::Deny || !question.choices.contains(&choice) {
                            continue;
                        }
                        chat.note_answer(action, &question, choice);
                        grants.extend((choice == Choice::Always).then(|| Grant::for_tool(&tool)));
                        if choice > Choice::Once {
                            ledger.allow(&tool, question.reasons);
                        }
                    }
                    chat.note_outcome(&tool, "{}", &Outcome::completed(Some("ok".into())));
                    let untrusted = tool.definition.hints().untrusted_content_hint;
                    let fact = if untrusted { Fact::Untrusted } else { Fact::Seen };
                    ledger.0.push(fact(tool.origin));
                }
            }
        }
    }

    #[test]
    fn a_direct_call_asks_only_if_consequential_and_then_only_for_once(tool in tool()) {
        let schema = Schema::compile(None);
        let action = Action::Call { tool: &tool, schema: &schema, input: Some("{}") };
        let expected = match tool.definition.hints().consequential_hint {
            true => Verdict::Ask(Question {
                reasons: vec![Reason::Consequential],
                choices: vec![Choice::Deny, Choice::Once],
            }),
            false => Verdict::Run,
        };
        prop_assert_eq!(decide(action, None, &[Grant::for_tool(&tool)]), expected);
    }
}

//! Every rule's id, usual severity and fix. `docs/testing.md` lists them too.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

macro_rules! rules {
    ($($name:ident $id:literal $severity:ident $fix:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule {
            $($name,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$name => $id,)*
                }
            }

            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$name => Severity::$severity,)*
                }
            }

            pub(super) fn fix(self) -> &'static str {
                match self {
                    $(Self::$name => $fix,)*
                }
            }
        }
    };
}

rules! {
    PageNotLoaded "page-not-loaded" Error
        "Check the address, and that its server is running. --timeout waits longer."
    ToolsBlocked "tools-blocked" Error
        "Serve the page over https or from localhost, origin-isolated, with a policy that allows tools."
    MissingTool "missing-tool" Error
        "Correct the registration; until then agents do not see the tool."
    NoTools "no-tools" Warning
        "Call document.modelContext.registerTool(), or add toolname and tooldescription to a form."
    TooManyTools "too-many-tools" Warning
        "Register only the tools that apply to what the page now shows, and merge similar ones."
    NameTooLong "name-too-long" Warning
        "Shorten the name, and move the detail into the description."
    DescriptionTooLong "description-too-long" Warning
        "Say what the tool does and when to use it; leave the rest to the schema."
    ParameterNameTooLong "parameter-name-too-long" Warning
        "Shorten the name, and move the detail into its description."
    ParameterDescriptionTooLong "parameter-description-too-long" Warning
        "Shorten it; state choices and bounds with enum, minimum and maximum."
    OutputTooLong "output-too-long" Warning
        "Return only what the next step needs, and offer paging or a tool for the details."
    InvalidSchema "invalid-schema" Error
        "Correct the schema; until then nothing is checked against it."
    UnusableSchema "unusable-schema" Error
        "Make the input an object of modest size, with named properties."
    UnknownRequired "unknown-required" Warning
        "Add the parameter to properties, or take it out of required."
    ProviderRefuses "provider-refuses" Warning
        "Change it, since one refused tool fails an agent's whole request."
    ProviderIgnores "provider-ignores" Info
        "Repeat the constraint in the description, and check it in the tool."
    UndescribedParameter "undescribed-parameter" Warning
        "Add a description that says what to pass, with its unit or format."
    DuplicateName "duplicate-name" Warning
        "Give each frame's tool a name of its own."
    ConfusableName "confusable-name" Warning
        "Name each tool for what sets it apart, or merge the two."
    ContradictoryHints "contradictory-hints" Error
        "Remove readOnlyHint if the tool changes anything, and consequentialHint if it does not."
    DoubtfulReadOnly "doubtful-read-only" Warning
        "Remove readOnlyHint: agents call such tools without asking."
    UnmarkedRisk "unmarked-risk" Warning
        "Add annotations: { consequentialHint: true }, so that the user is asked every time."
    SensitiveAutoSubmit "sensitive-auto-submit" Error
        "Remove toolautosubmit, so that the user reviews and submits the form."
    Instructions "instructions" Error
        "Describe what the tool does, and give the agent no orders."
    InvisibleCharacters "invisible-characters" Error
        "Remove them: a model reads what a person cannot see."
    UnannotatedForm "unannotated-form" Info
        "Add toolname and tooldescription to the form."
    OutputMismatch "output-mismatch" Error
        "Return what outputSchema promises, or correct the schema."
    CallFailed "call-failed" Info
        "Put a working value in each parameter's default or examples, or cover the tool in an eval file."
    BreakingChange "breaking-change" Error
        "Keep the old form working, or update its callers and save a new baseline."
    CompatibleChange "compatible-change" Info
        "Save a new baseline if this is intended."
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        let mut rules = Self::ALL.iter().copied();
        let ids = || Vec::from_iter(Self::ALL.iter().map(|rule| rule.id())).join(", ");
        let rule = rules.find(|rule| rule.id().eq_ignore_ascii_case(id.trim()));
        rule.ok_or_else(|| format!("the rules are {}", ids()))
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

//! The inspector, in the real window.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Page, Session, Site, Wrybill, eventually, wrybill};

const SCRIPT: &str = r#"
const inputSchema = {
  type: "object",
  properties: { note: { type: "string" }, guests: { type: "integer", maximum: 8 } },
};
function seat(input) {
  if (input.guests > 8) throw new RangeError("no table that large");
  return input;
}
const execute = async (input) => (await report(input), seat(input));
document.modelContext.registerTool({ name: "book", description: "Books a table", inputSchema, execute });
"#;

fn restaurant() -> Site {
    let site = Site::new("<title>Restaurant</title><script src=/tools.js></script>");
    site.serve("/tools.js", Page::raw("text/javascript", SCRIPT));
    site
}

/// Answers the file chooser, and gives the file.
fn save_as(session: &Session, path: &Path) -> Value {
    session.desktop.choose_file("Save", path);
    eventually("the file is saved", || {
        fs::read_to_string(path).ok()?.parse().ok()
    })
}

#[test]
fn bad_arguments_are_sent_on_purpose_and_the_timeline_has_the_stack() {
    let (site, session, folder) = (restaurant(), Session::new(), TempDir::new().unwrap());
    let _browser = session.open(wrybill(&[&site.url()]), "Restaurant");
    session.press("Tool book");
    session.wait_for("tools.js:11");
    session.fill("guests", "9");
    session.wait_for("greater than the maximum of 8");
    session.press("Run");
    session.wait_for("Not sent");
    assert_eq!(site.report_if_any(), None);
    session.press("Send anyway");
    assert_eq!(site.report(), json!({"guests": 9}));
    session.wait_for("no table that large");

    session.press("Timeline");
    session.wait_for("book registered");
    session.press("book: Failed");
    session.wait_for(&format!("seat@{}/tools.js:7", site.origin()));
    session.press("Export, save or clear");
    session.press("Export 2 rows");
    let rows = save_as(&session, &folder.path().join("rows.json"));
    assert_eq!(
        [&rows[0]["event"], &rows[1]["caller"], &rows[1]["url"]],
        ["registered", "person", &site.url()]
    );
}

#[test]
fn a_pages_own_call_is_run_again_and_as_a_command_and_as_a_test() {
    let arguments = json!({"note": "it's \"$HOME\" `echo a`\n\u{202E}"});
    let (site, session, folder) = (restaurant(), Session::new(), TempDir::new().unwrap());
    let _browser = session.open(wrybill(&[&site.url()]), "Restaurant");
    session.wait_for("Tool book");
    // It calls its tool only when it is reached from another page, as a command's page is not.
    let caller = format!(
        "<title>Caller</title><script src=/tools.js></script><script>
         if (document.referrer) {{
           const context = document.modelContext;
           context.getTools().then(([tool]) => context.executeTool(tool, {arguments}));
         }}</script>"
    );
    site.serve("/caller", Page::html(&caller));
    let door = site.serve("/door", Page::html("<script>location = '/caller'</script>"));
    session.desktop.go_to(&door);
    assert_eq!(site.report(), arguments);

    session.press("Timeline");
    session.wait_for("book went with its page");
    session.press("book: Completed");
    session.press("Copy as a wrybill call command");
    let command = eventually("a command is copied", || {
        Some(session.desktop.clipboard()).filter(|it| !it.is_empty())
    });
    // The shell is given the binary's path as `$0`.
    let script = format!("wrybill() {{ \"$0\" \"$@\"; }}; {command}");
    let run = Wrybill::through(&["sh", "-c", &script], &[]).run();
    assert_eq!(
        (run.code, site.report()),
        (Some(0), arguments.clone()),
        "{run:?}"
    );

    session.press("Run again");
    assert_eq!(site.report(), arguments);

    session.press("Save this call as a test");
    let file = folder.path().join("evals.json");
    save_as(&session, &file);
    let run = wrybill(&["eval", "--smoke", "--url", &site.url()])
        .arg(&file)
        .run();
    assert_eq!((run.code, site.report()), (Some(0), arguments), "{run:?}");
}

#[test]
fn a_form_is_pointed_out_and_lint_follows_the_page() {
    let site = Site::new(
        "<title>Forms</title><form id=news><input name=email><button>Subscribe</button></form>
         <div style='height: 3000px'></div>
         <form id=find toolname=find tooldescription='Finds a book'>
           <input name=title toolparamdescription='Its title'></form>
         <script>addEventListener('scroll', () => {
           tool('late', () => {}, { inputSchema: { type: 'text' } });
           report('scrolled');
         }, { once: true })</script>",
    );
    let session = Session::new();
    let _browser = session.open(wrybill(&[&site.url()]), "Forms");
    session.press("Tool find");
    session.wait_for("form#find");
    session.press("Show on the page");
    assert_eq!(site.report(), "scrolled");
    session.press("Lint");
    session.wait_for("toolname=\"subscribe\"");
    session.wait_for("invalid-schema");
}

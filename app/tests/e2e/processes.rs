//! Starting, sandboxing and ending the browser's processes.

use std::fs;

use crate::support::{SHOP, Site, Wrybill, until, wrybill};

#[test]
fn two_hundred_launches_all_find_the_tools() {
    let frame = Site::new("<script>tool('inner', () => 'inner')</script>");
    let site = Site::new(&format!(
        r#"<script>
        const loaded = new Promise((resolve) => (onload = resolve));
        tool("count", async () => {{
          await loaded;
          const list = () => document.modelContext.getTools({{ fromOrigins: ["{}"] }});
          while ((await list()).length < 2);
          return (await list()).map(({{ name }}) => name);
        }});
        </script><iframe allow=tools src="{}"></iframe>"#,
        frame.origin(),
        frame.url(),
    ));
    let exposed = format!(
        "{{ name: 'inner', description: 'd', execute() {{}} }}, {{ exposedTo: ['{}'] }}",
        site.origin()
    );
    frame.serve(
        "/",
        crate::support::Page::html(&format!(
            "<script>document.modelContext.registerTool({exposed})</script>"
        )),
    );
    for launch in 0..200 {
        let run = wrybill(&["call", &site.url(), "count"]).run();
        assert_eq!(
            (run.stdout.as_str(), run.stderr.as_str()),
            ("[\"count\",\"inner\"]\n", ""),
            "launch {launch}"
        );
    }
}

#[test]
fn a_finished_command_leaves_no_process_and_no_file() {
    let mut browser = wrybill(&["call", SHOP, "get_cart"]).start();
    assert_eq!(browser.finish().code, Some(0));
    until("its processes have ended", || {
        browser.processes().is_empty()
    });
    let left: Vec<_> = fs::read_dir(browser.home())
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    assert!(
        !left
            .iter()
            .any(|name| name.to_string_lossy().contains("wrybill") || name == ".local"),
        "{left:?}"
    );
}

#[test]
fn a_killed_command_leaves_no_process_even_if_its_page_spins() {
    let site = Site::new(
        "<script>tool('spin', async () => { await report('spinning'); for (;;); })</script>",
    );
    for (signal, flags) in [
        ("KILL", &[][..]),
        ("KILL", &["--no-sandbox"]),
        ("TERM", &[]),
        ("INT", &[]),
    ] {
        let mut browser = wrybill(&[&["call", &site.url(), "spin"], flags].concat()).start();
        site.report();
        assert!(browser.processes().iter().any(|(_, name)| name == "Xvfb"));
        browser.signal(browser.id(), signal);
        assert_ne!(browser.finish().code, Some(0));
        until("its processes have ended", || {
            browser.processes().is_empty()
        });
    }
}

#[test]
fn each_tab_has_a_sandboxed_process_of_its_own() {
    let site = Site::new("<script>report('loaded')</script>");
    let browser = wrybill(&["--headless", &site.url(), &site.url(), &site.url()]).start();
    (0..3).for_each(|_| drop(site.report()));
    let namespace = |id: u32| fs::read_link(format!("/proc/{id}/ns/mnt")).unwrap();
    let mut namespaces: Vec<_> = browser.web_processes().into_iter().map(namespace).collect();
    namespaces.push(namespace(browser.id()));
    namespaces.sort();
    namespaces.dedup();
    assert!(namespaces.len() >= 4, "{namespaces:?}");
    for id in browser.web_processes() {
        assert!(
            fs::read_to_string(format!("/proc/{id}/status"))
                .unwrap()
                .contains("Seccomp:\t2")
        );
    }
}

#[test]
fn a_sandbox_that_cannot_start_stops_the_browser() {
    // Inside this, no process may make namespaces.
    let confined = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--unshare-user",
        "--uid",
        "1000",
        "--disable-userns",
    ];
    let run = Wrybill::through(&confined, &["tools", SHOP]).run();
    run.assert_fails(2, "--no-sandbox");
    assert!(run.stderr.contains("namespace"), "{run:?}");
    assert_eq!(
        Wrybill::through(&confined, &["call", SHOP, "get_cart", "--no-sandbox"]).json()["status"],
        "completed"
    );
}

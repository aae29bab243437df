//! Who gets in.

use chunkwright_testkit::files;
use serde_json::json;

use super::harness::Editor;
use crate::support::World;

const MAP: &str = "dimension=overworld&x=0&z=0";
const POSTS: &[&str] = &[
    "run", "submit", "query", "apply", "discard", "cancel", "open", "create", "upload", "download",
];

/// Each GET route, with parameters that work.
fn gets(world: &World) -> Vec<String> {
    let path = world.path().display();
    let plain = [
        "state",
        "log?id=0",
        "language",
        "complete?command=se",
        "worlds",
        "selection",
        "library",
        "players",
    ];
    let of_map = ["map", "start", "tile", "values", "column", "block", "changes"]
        .map(|it| format!("{it}?{MAP}"));
    let of_paths = ["folder", "icon"].map(|it| format!("{it}?path={path}"));
    plain.map(String::from).into_iter().chain(of_map).chain(of_paths).collect()
}

#[test]
fn all_but_the_static_files_needs_the_token() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    let starts = gets(&world).into_iter().map(|it| format!("GET /api/{it}"));
    let longer = format!("{}0", editor.authorization());
    let cookie = format!("Cookie: token={}", editor.token);
    for start in starts.chain(POSTS.iter().map(|it| format!("POST /api/{it}"))) {
        for header in
            ["Accept: */*", "Authorization: Bearer ", "Authorization: Bearer 0", &longer, &cookie]
        {
            let response = editor.send(&start, &["Host: localhost", header], "");
            assert_eq!(response.status, 401, "{start} with {header}");
        }
    }
    for path in ["/", "/editor.js", "/editor.css", "/font.woff2", "/icon.svg", "/licences.txt"] {
        let response = editor.send(&format!("GET {path}"), &["Host: localhost"], "");
        assert_eq!(response.status, 200, "{path}");
        assert!(!response.body.is_empty() && !response.text().contains(&editor.token), "{path}");
    }
    assert_ne!(editor.token, Editor::open(&world, &[]).token);
}

#[test]
fn a_foreign_host_or_origin_is_forbidden_even_with_the_token() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    let status = |start, headers: &[&str]| {
        let authorization = editor.authorization();
        editor
            .send(start, &[headers, &[&authorization]].concat(), r#"{"command": "//history"}"#)
            .status
    };
    for start in ["GET /", "GET /api/state", "POST /api/run"] {
        for host in
            ["example.com", "localhost.example.com", "127.0.0.1.example.com", "a@localhost", ""]
        {
            assert_eq!(status(start, &[&format!("Host: {host}")]), 403, "{start} at {host}");
        }
        for origin in ["http://example.com", "null", "http://localhost:2", "https://localhost:1"] {
            let origin = format!("Origin: {origin}");
            assert_eq!(
                status(start, &["Host: localhost:1", &origin]),
                403,
                "{start} with {origin}"
            );
        }
        // A tunnel changes the port.
        for host in ["localhost:1", "127.0.0.1:1", "[::1]:1"] {
            let headers = [format!("Host: {host}"), format!("Origin: http://{host}")];
            assert_eq!(status(start, &[&headers[0], &headers[1]]), 200, "{start} at {host}");
        }
    }
}

#[test]
fn no_get_changes_anything_and_every_answer_has_the_policy() {
    let world = World::flat();
    std::fs::write(world.path().join("icon.png"), "png").unwrap();
    let before = files(world.path());
    let editor = Editor::open(&world, &[]);
    let state = editor.get("state").json();
    for route in gets(&world) {
        let response = editor.get(&route);
        assert_eq!(response.status, 200, "{route}: {}", response.text());
        assert!(
            response
                .head
                .contains("content-security-policy: default-src 'none'; script-src 'self';")
        );
        assert!(!response.head.contains("unsafe") && !response.head.contains("access-control"));
    }
    for route in POSTS {
        assert_eq!(editor.get(&format!("{route}?command=//set%20stone")).status, 405, "{route}");
    }
    assert_eq!(editor.get("state").json(), state);
    assert!(files(world.path()) == before);
}

#[test]
fn a_request_past_the_limit_is_refused() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    let of_length = |length: usize| {
        let body = r#"{"command": "//history"}"#;
        let padded = format!("{body}{}", " ".repeat(length - body.len()));
        editor.send("POST /api/run", &["Host: localhost", &editor.authorization()], &padded)
    };
    assert_eq!(of_length(1 << 20).json()["ok"], true);
    assert_eq!(of_length((1 << 20) + 1).status, 413);
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_one_loopback_address_only() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    assert_eq!(editor.get("state").status, 200);
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let local = sockets.lines().filter_map(|line| line.split_whitespace().nth(1));
    let ours = Vec::from_iter(local.filter(|it| it.ends_with(&format!(":{:04X}", editor.port))));
    assert!(!ours.is_empty() && ours.iter().all(|it| it.starts_with("0100007F:")), "{ours:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_started_with_a_code_that_works_once() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let (world, home) = (World::flat(), chunkwright_testkit::TempDir::new().unwrap());
    let (opener, given) = (home.path().join("xdg-open"), home.path().join("given"));
    fs::write(&opener, format!("#!/bin/sh\necho \"$@\" > '{}'\n", given.display())).unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();
    let editor = Editor::start(world.command("open", &[]).env("PATH", home.path()), home);
    let address = loop {
        match fs::read_to_string(&given) {
            Ok(address) if address.ends_with('\n') => break address,
            _ => std::thread::sleep(std::time::Duration::from_millis(10)),
        }
    };
    assert!(!address.contains(&editor.token));
    let code =
        address.trim().strip_prefix(&format!("http://127.0.0.1:{}/#code=", editor.port)).unwrap();

    let log_in = |code: &str| {
        let headers = ["Host: localhost", "Content-Type: application/json"];
        editor.send("POST /api/login", &headers, json!({"code": code}).to_string()).json()
    };
    assert_eq!(log_in("0"), json!({"token": null}));
    assert_eq!(log_in(code), json!({"token": editor.token}));
    assert_eq!(log_in(code), json!({"token": null}));
}

#[test]
fn the_page_shows_a_worlds_text_as_text_and_says_when_it_lacks_the_token() {
    const MARKUP: &str = "<img src=x onerror=alert(1)><b>&amp;";
    let world = World::flat();
    world.edit(&[
        &format!("/worldname {MARKUP}"),
        "//pos 3,-60,3 3,-60,3",
        &format!(r#"//set oak_sign{{front_text:{{messages:["{MARKUP}","","",""]}}}}"#),
    ]);
    let editor = Editor::open(&world, &[]);
    let Some(scenario) = editor.play("markup", &[MARKUP.as_ref()]) else { return };
    scenario.finish();
}

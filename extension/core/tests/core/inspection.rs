use dombridge_core::browser::Target;
use serde_json::{Value, json};

use crate::world::{OTHER, SITE, World};

fn log(world: &World, tab: i32, whence: &Value, level: &str, text: &str) -> bool {
    let messages = json!([{ "level": level, "text": { "text": text, "isCut": false } }]);
    world.sight(tab, json!({ "Console": { "whence": whence, "messages": messages, "secrets": [] } }))
}

fn hold_secret(world: &World, tab: i32, secret: &str) {
    assert!(
        world.sight(tab, json!({ "Console": { "whence": at(SITE), "messages": [], "secrets": [secret] } }))
    );
}

fn at(url: &str) -> Value {
    json!({ "url": url })
}

fn start(world: &World, tab: i32, page: &str, kind: &str, url: &str) -> bool {
    let request =
        json!({ "whence": at(page), "id": "r", "method": "GET", "url": url, "kind": kind, "at": 0 });
    world.sight(tab, json!({ "Request": request }))
}

/// Returns whether the body was wanted.
fn respond(world: &World, tab: i32, headers: &[(&str, &str)], body: &str) -> bool {
    let headers = [&[("Content-Type", "application/json")], headers].concat();
    let is_wanted = world.sight(tab, json!({ "Response": { "id": "r", "status": 422, "headers": headers } }));
    world.sight(tab, json!({ "Body": { "id": "r", "body": { "text": body, "isCut": false } } }));
    world.sight(tab, json!({ "End": { "id": "r", "at": 12 } }));
    is_wanted
}

fn read(world: &mut World, tool: &str, tab: i32, mut args: Value) -> String {
    args["tab_id"] = tab.into();
    world
        .call(tool, args)
        .map_or_else(|error| error.to_string(), |reply| reply.value.as_str().unwrap().into())
}

fn console(world: &mut World, tab: i32) -> String {
    read(world, "console", tab, json!({}))
}

fn inspected(lifetime: &str) -> (World, i32, Value) {
    let mut world = World::new();
    let tab = world.open(SITE);
    let grant = world.grant(tab, &["INSPECT"], lifetime);
    (world, tab, grant)
}

#[test]
fn nothing_is_recorded_before_the_grant_on_another_tab_or_after_it() {
    let mut world = World::new();
    let (tab, other) = (world.open(SITE), world.open(SITE));
    world.grant(tab, &["READ", "INTERACT", "WRITE", "SCREENSHOT"], "tab_session");
    assert!(!log(&world, tab, &at(SITE), "log", "before"));
    assert!(console(&mut world, tab).starts_with("denied: browser_console needs INSPECT"));
    assert!(world.firefox().reach.tabs.is_empty());
    let grant = world.grant(tab, &["INSPECT"], "tab_session");
    assert_eq!(Vec::from_iter(world.firefox().reach.tabs.clone()), [tab]);
    assert!(log(&world, tab, &at(SITE), "log", "during") && !log(&world, other, &at(SITE), "log", "beside"));
    assert_eq!(console(&mut world, tab), "log: during");
    assert_eq!(world.logged_calls(), ["call.done console", "call.denied console"]);
    world.value("revoke", json!({ "grant_id": grant }));
    assert_eq!(world.firefox().reach, Default::default());
    world.grant(tab, &["INSPECT"], "tab_session");
    assert!(console(&mut world, tab).starts_with("no messages"));
}

#[test]
fn a_once_grant_shows_what_came_since_to_one_call() {
    let (mut world, tab, _) = inspected("once");
    log(&world, tab, &at(SITE), "warn", "a");
    assert_eq!(console(&mut world, tab), "warn: a");
    assert!(console(&mut world, tab).starts_with("denied") && !log(&world, tab, &at(SITE), "log", "b"));
}

#[test]
fn a_grant_for_the_page_sees_nothing_of_the_next() {
    for (lifetime, lasts) in [("document", false), ("tab_session", true)] {
        let (mut world, tab, _) = inspected(lifetime);
        assert!(start(&world, tab, SITE, "xmlhttprequest", SITE));
        assert_eq!(start(&world, tab, SITE, "main_frame", SITE), lasts);
        assert_eq!(respond(&world, tab, &[], "next page"), lasts);
        assert_eq!(log(&world, tab, &json!({ "url": SITE, "firefoxId": "new" }), "log", "early"), lasts);
        world.meanwhile(move |firefox| firefox.load(Target::top(tab), SITE));
        world.settle();
        assert_eq!(console(&mut world, tab) == "log: early", lasts);
    }
}

#[test]
fn a_client_sees_only_the_documents_and_frames_that_it_could_inspect() {
    let mut world = World::new();
    let rule =
        json!({ "expression": r#"host("site.test")"#, "capabilities": ["INSPECT"], "client": "default" });
    world.intend(json!({ "kind": "save_rule", "rule": rule }));
    world.settle();
    assert!(world.firefox().reach.is_everywhere);
    let (tab, frame) = (world.open(SITE), json!({ "url": OTHER, "topUrl": SITE }));
    assert!(log(&world, tab, &at(SITE), "log", "first") && !log(&world, tab, &frame, "log", "unseen"));
    world.client = "second";
    world.grant_with(json!({ "tab_id": tab, "capabilities": ["INSPECT"], "origin": OTHER }));
    assert!(log(&world, tab, &frame, "log", "framed"));
    assert_eq!(console(&mut world, tab), "log: framed");
    world.grant(tab, &["INSPECT"], "tab_session");
    assert_eq!(console(&mut world, tab), "log: framed");
    world.client = "default";
    assert_eq!(console(&mut world, tab), "log: first");
    world.intend(json!({ "kind": "stop" }));
    world.settle();
    assert!(!world.firefox().reach.is_everywhere && !log(&world, tab, &at(SITE), "log", "stopped"));
}

#[test]
fn chatter_is_bounded_and_pushes_no_error_out() {
    let (mut world, tab, _) = inspected("document");
    for _ in 0..2 {
        log(&world, tab, &at(SITE), "error", "broken\nerror: forged");
    }
    for number in 0..2000 {
        log(&world, tab, &at(SITE), "log", &number.to_string());
    }
    assert_eq!(read(&mut world, "console", tab, json!({ "limit": 1 })), "499 older left out\nlog: 1999");
    assert_eq!(
        read(&mut world, "console", tab, json!({ "level": "warn" })),
        "error: broken\n  error: forged ×2"
    );
    for _ in 0..600 {
        start(&world, tab, SITE, "script", SITE);
        respond(&world, tab, &[], &"é".repeat(15_000));
    }
    let mut request = |id| read(&mut world, "network", tab, json!({ "id": id }));
    assert!(request(100).starts_with("invalid_argument: there is no request 100"));
    assert!(request(101).ends_with("it made room for newer ones"));
    assert!(request(600).ends_with("é… (cut)"));
}

#[test]
fn credentials_are_never_shown() {
    let (mut world, tab, _) = inspected("document");
    start(&world, tab, SITE, "xmlhttprequest", "https://ada:pw@site.test/a?access_token=t0k&page=2");
    let headers =
        [("Set-Cookie", "id=1"), ("X-Auth", "2"), ("X-CSRF-Token", "3"), ("Location", "/?password=4")];
    respond(&world, tab, &headers, "{}");
    let expected = "1 GET https://site.test/a?access_token=********&page=2 422 fetch 12ms\n\
        content-type: application/json\nx-auth: ********\nx-csrf-token: ********\nlocation: /?password=********\n\n{}";
    assert_eq!(read(&mut world, "network", tab, json!({ "id": 1 })), expected);
}

#[test]
fn another_origin_s_response_is_kept_only_if_the_page_may_read_it() {
    for (kind, allowed, with_credentials, is_kept) in [
        ("xmlhttprequest", "https://site.test", "true", true),
        ("xmlhttprequest", "https://site.test", "", false),
        ("xmlhttprequest", "https://site.test", "TRUE", false),
        ("xmlhttprequest", "*", "", false),
        ("xmlhttprequest", "*", "true", false),
        ("xmlhttprequest", "https://third.test", "true", false),
        ("image", "https://site.test", "true", false),
    ] {
        let (mut world, tab, _) = inspected("document");
        start(&world, tab, SITE, kind, OTHER);
        let headers = [
            ("Access-Control-Allow-Origin", allowed),
            ("Access-Control-Allow-Credentials", with_credentials),
            ("X-User", "ada"),
        ];
        assert_eq!(respond(&world, tab, &headers, "private"), is_kept);
        let told = read(&mut world, "network", tab, json!({ "id": 1 }));
        assert_eq!([told.contains("x-user: ada"), told.contains("private")], [is_kept; 2], "{told}");
    }
}

#[test]
fn a_redirect_that_the_page_cannot_read_shows_only_origins_from_there_on() {
    let (mut world, tab, _) = inspected("document");
    let chain = [
        "https://site.test/out",
        "https://other.test/me",
        "https://site.test/ada",
        "https://site.test/ada/2",
    ];
    for (index, url) in chain.iter().enumerate() {
        start(&world, tab, SITE, "xmlhttprequest", url);
        assert_eq!(respond(&world, tab, &[("X-User", "ada")], "ada"), index == 0);
    }
    let told = read(&mut world, "network", tab, json!({}));
    let listed: Vec<_> = told.lines().filter_map(|line| line.split(' ').nth(2)).collect();
    assert_eq!(listed, [chain[0], chain[1], "https://site.test/…", "https://site.test/…"]);
    assert!(!read(&mut world, "network", tab, json!({ "id": 3 })).contains("ada"));

    let (mut world, tab, _) = inspected("document");
    for url in ["https://other.test/me", "https://other.test/ada"] {
        start(&world, tab, SITE, "image", url);
    }
    assert!(read(&mut world, "network", tab, json!({ "id": 2 })).starts_with("2 GET https://other.test/… "));
}

#[test]
fn a_credential_in_an_address_is_masked_in_the_line_and_in_a_header() {
    for path in [
        "/cb?code=§&jwt=§&session=§&key=§&api-key=§&page=2",
        "/a;jsessionid=§/b;v=1;PHPSESSID=§?author=é&keyword=b#id_token=§",
        "/code/a=b?authCode=§&user%5Bkey%5D=§&X-Amz-Signature=§",
        "/in?next=%2Fcb%3Fcode%3D§%26page%3D2&then=/cb?sid=§",
    ] {
        let (mut world, tab, _) = inspected("document");
        let (sent, shown) = (path.replace('§', "S3"), path.replace('§', "********"));
        start(&world, tab, SITE, "script", &format!("https://site.test{sent}"));
        respond(
            &world,
            tab,
            &[("Location", &sent), ("Link", "</?token=a;b?c>; rel=next"), ("X-Error-Code", "7")],
            "",
        );
        let expected = format!(
            "1 GET https://site.test{shown} 422 script 12ms\ncontent-type: application/json\n\
            location: {shown}\nlink: </?token=********>; rel=next\nx-error-code: 7\n\n"
        );
        assert_eq!(read(&mut world, "network", tab, json!({ "id": 1 })), expected);
    }
}

#[test]
fn a_cut_neither_shows_the_start_of_a_secret_nor_confirms_a_guess_at_it() {
    let shown = |guess: &str, kept: usize| {
        let (mut world, tab, _) = inspected("document");
        let url = format!("{:-<1$}{guess}{2}", "https://site.test/", 1000 - kept, "-".repeat(300));
        start(&world, tab, SITE, "image", &url);
        hold_secret(&world, tab, "hunter2");
        read(&mut world, "network", tab, json!({ "id": 1 }))
    };
    for kept in 1..=7 {
        assert_eq!(shown("hunter2", kept), shown("zzzzzzz", kept));
    }
    assert!(shown("hunter2", 258).contains("-********… (cut)"));
    assert!(shown("hunter3", 258).contains("-hu… (cut)"));
}

#[test]
fn a_half_typed_secret_is_masked_only_in_what_came_meanwhile() {
    let (mut world, tab, _) = inspected("document");
    log(&world, tab, &at(SITE), "log", "hunt");
    for typed in ["hun", "hunt", "hunte", "hunter", "hunter2", "hunter", "hunte", "h"] {
        hold_secret(&world, tab, typed);
        if typed.len() > 1 {
            log(&world, tab, &at(SITE), "log", typed);
            start(&world, tab, SITE, "script", &format!("{SITE}?q={typed}"));
            respond(&world, tab, &[("X-Echo", typed)], typed);
        }
    }
    log(&world, tab, &at(SITE), "log", "hun hunt hunte hunter hunter2");
    assert_eq!(console(&mut world, tab), "log: hunt\nlog: ******** ×7\nlog: hun hunt hunte hunter ********");
    assert!(!read(&mut world, "network", tab, json!({ "id": 2 })).contains("hun"));
}

#[test]
fn a_finished_secret_stays_one_when_a_longer_one_begins_with_it() {
    let (mut world, tab, _) = inspected("document");
    for secrets in [&["first"][..], &["first", "first2"], &["other"], &["first"], &["first23"]] {
        world.sight(tab, json!({ "Console": { "whence": at(SITE), "messages": [], "secrets": secrets } }));
        if secrets.len() == 2 {
            world.sight(tab, json!({ "Console": { "whence": at("https://site.test/next"), "messages": [], "secrets": ["h"] } }));
        }
    }
    log(&world, tab, &at(SITE), "log", "first first2");
    assert_eq!(console(&mut world, tab), "log: ******** ********");
}

#[test]
fn a_secret_is_masked_however_it_is_spelt_and_whenever_it_is_learnt() {
    let (mut world, tab, _) = inspected("document");
    let secret = "p&ß \"w/%25";
    start(&world, tab, SITE, "xmlhttprequest", &format!("{SITE}?q=p%26%C3%9F+%22w%2f%2525"));
    let cut = format!("{}{secret}", " ".repeat(20_000 - 60));
    respond(&world, tab, &[], &format!(r#"p\u0026\u00DF \"w\/%25,p&amp;ß &#34;w/%25,1234 123,{cut}"#));
    log(&world, tab, &at(SITE), "log", &format!("{secret}! 4242424242424242"));
    for secret in [secret, "123", "4242 4242 4242 4242"] {
        hold_secret(&world, tab, secret);
    }
    for round in 0..2 {
        assert_eq!(console(&mut world, tab), "log: ********! ********");
        let told = read(&mut world, "network", tab, json!({ "id": 1 }));
        assert!(
            told.contains("?q=******** 422") && told.contains("\n********,********,1234 ********,  "),
            "{told}"
        );
        assert!(told.ends_with("  … (cut)"));
        assert!(read(&mut world, "network", tab, json!({ "find": "q=p" })).starts_with("no such requests"));
        // So many that the first are forgotten.
        (0..200).for_each(|number| hold_secret(&world, tab, &format!("other{round}{number}")));
    }
}

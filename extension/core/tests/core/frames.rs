use dombridge_core::browser::Target;
use dombridge_protocol::Code;
use serde_json::{Value, json};

use crate::fake::Response;
use crate::world::{OTHER, SITE, World, every_order};

const THIRD: &str = "https://third.test/";

/// A tab on `SITE`, which the client may read and click, with a frame from `OTHER`.
fn framed_tab(world: &mut World) -> i32 {
    world.firefox().web.insert(SITE.into(), Response::Page(vec![OTHER.into()]));
    let tab = world.open(SITE);
    world.grant(tab, &["READ", "INTERACT"], "tab_session");
    tab
}

fn grant_frame(world: &mut World, tab: i32, capabilities: &[&str], origin: &str) -> Value {
    world.grant_with(json!({ "tab_id": tab, "capabilities": capabilities, "origin": origin }))
}

fn outline(world: &mut World, tab: i32) -> String {
    world.value("tab_snapshot", json!({ "tab_id": tab })).as_str().unwrap().to_owned()
}

fn last_ref(world: &mut World, tab: i32) -> String {
    outline(world, tab).rsplit(' ').next().unwrap().to_owned()
}

fn frame_of(world: &World, tab: i32) -> Target {
    Target { tab, frame: world.firefox().document(Target::top(tab)).unwrap().frames[0] }
}

#[test]
fn the_tabs_grant_does_not_reach_a_frame_and_the_snapshot_names_what_it_withholds() {
    let mut world = World::new();
    let tab = framed_tab(&mut world);
    assert_eq!(outline(&mut world, tab), "https://site.test/ @e1\nwithheld https://other.test");
    assert_eq!(world.firefox().injections, 1);
}

#[test]
fn a_ref_leads_to_its_frame_which_needs_a_grant_of_its_own() {
    let mut world = World::new();
    let tab = framed_tab(&mut world);
    grant_frame(&mut world, tab, &["READ"], OTHER);
    let button = last_ref(&mut world, tab);
    let refused = world.call("click", json!({ "tab_id": tab, "selector": button })).unwrap_err();
    assert!(refused.message.ends_with(r#"capabilities=["INTERACT"] and origin="https://other.test""#));
    grant_frame(&mut world, tab, &["INTERACT"], OTHER);
    assert_eq!(world.click(tab, &button), Ok(()));
    assert_eq!(world.acted_on(), [OTHER]);
}

#[test]
fn a_frames_grant_does_not_reach_the_page_around_it() {
    let mut world = World::new();
    let tab = framed_tab(&mut world);
    grant_frame(&mut world, tab, &["WRITE"], OTHER);
    assert_eq!(
        world.call("remove", json!({ "tab_id": tab, "selector": "h1" })).unwrap_err().code,
        Code::Denied
    );
}

#[test]
fn each_frame_within_a_frame_is_decided_for_itself() {
    let mut world = World::new();
    world.firefox().web.insert(OTHER.into(), Response::Page(vec![THIRD.into()]));
    let tab = framed_tab(&mut world);
    grant_frame(&mut world, tab, &["READ"], OTHER);
    assert!(outline(&mut world, tab).ends_with("https://other.test/ @e1000000\nwithheld https://third.test"));
    grant_frame(&mut world, tab, &["READ"], THIRD);
    assert!(outline(&mut world, tab).ends_with("https://third.test/ @e2000000"));
}

#[test]
fn a_ref_never_passes_to_the_next_document_in_a_frame_or_in_the_tab() {
    for (in_frame, next) in
        [(true, "https://other.test/next"), (true, THIRD), (false, "https://site.test/next")]
    {
        let ends = every_order(|world| {
            let tab = framed_tab(world);
            if in_frame {
                grant_frame(world, tab, &["READ", "INTERACT"], OTHER);
            }
            let old = if in_frame {
                last_ref(world, tab)
            } else {
                outline(world, tab)[SITE.len() + 1..][..3].into()
            };
            let target = if in_frame { frame_of(world, tab) } else { Target::top(tab) };
            let call = world.send_click(tab, &old);
            world.meanwhile(move |firefox| firefox.respond(target, next));
            world.race();
            let end = world.end_of(call);
            outline(world, tab);
            assert_eq!(world.click(tab, &old), Err(Code::StaleRef));
            assert!(!world.acted_on().contains(&next.into()));
            end
        });
        assert_eq!(ends, ["navigated", "ok", "stale_ref"]);
    }
}

#[test]
fn a_snapshot_never_shows_the_site_that_a_frame_has_moved_to() {
    let shows_frame = every_order(|world| {
        let tab = framed_tab(world);
        grant_frame(world, tab, &["READ"], OTHER);
        outline(world, tab);
        let (call, frame) = (world.send("tab_snapshot", json!({ "tab_id": tab })), frame_of(world, tab));
        world.meanwhile(move |firefox| firefox.respond(frame, THIRD));
        world.race();
        let outline = world.outcome(call).unwrap().value.to_string();
        assert!(!outline.contains(THIRD), "{outline}");
        outline.contains(OTHER)
    });
    assert_eq!(shows_frame, [false, true]);
}

#[test]
fn a_probe_leaves_a_frames_once_grant_to_the_call_and_is_not_logged() {
    let mut world = World::new();
    let tab = framed_tab(&mut world);
    let read = json!({ "tab_id": tab, "selector": "framed" });
    world.grant_with(json!({ "tab_id": tab, "capabilities": ["READ"], "origin": OTHER, "lifetime": "once" }));
    assert_eq!(world.value("read", read.clone()), OTHER);
    assert_eq!(world.logged_calls(), ["call.done read"]);
    assert_eq!(world.call("read", read).unwrap_err().code, Code::NoMatch);
}

#[test]
fn a_snapshot_spends_a_frames_once_grant() {
    let mut world = World::new();
    let tab = framed_tab(&mut world);
    world.grant_with(json!({ "tab_id": tab, "capabilities": ["READ"], "origin": OTHER, "lifetime": "once" }));
    assert!(outline(&mut world, tab).contains(OTHER));
    assert!(outline(&mut world, tab).ends_with("withheld https://other.test"));
}

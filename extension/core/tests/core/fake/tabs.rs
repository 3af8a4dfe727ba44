//! Tabs, their documents, and loads.

use std::collections::BTreeMap;

use dombridge_core::browser::{Event, LoadEvent, Stage, TabInfo, Target};
use dombridge_protocol::catalogue::browser::{Tab, TabStatus};

use super::content::Script;
use super::{Firefox, Lane, Step};

#[derive(Clone)]
pub enum Response {
    /// With the addresses of its frames.
    Page(Vec<String>),
    Redirect(String),
    /// A page with an image that never arrives.
    Endless,
    Download,
    Refused,
    Silence,
    /// HTTP authentication.
    Challenge,
}

#[derive(Default)]
pub struct FakeDocument {
    pub url: String,
    pub firefox_id: String,
    pub frames: Vec<i64>,
    pub keeps_scripts_out: bool,
    pub hangs: bool,
    /// Its `beforeunload` listener objects.
    pub has_guard: bool,
    /// By the user.
    pub is_touched: bool,
    pub waivers: usize,
    pub script: Script,
}

impl FakeDocument {
    pub fn would_prompt(&self) -> bool {
        self.has_guard && self.is_touched
    }
}

pub struct FakeTab {
    pub status: TabStatus,
    /// By frame.
    pub documents: BTreeMap<i64, FakeDocument>,
}

impl Firefox {
    /// A tab that has loaded, with no event left to tell of that.
    pub fn add_tab(&mut self, url: &str) -> i32 {
        let tab = self.new_number() as i32;
        self.tabs.insert(tab, FakeTab { status: TabStatus::Complete, documents: BTreeMap::new() });
        self.put_document(Target::top(tab), url);
        tab
    }

    pub fn close_tab(&mut self, tab: i32) {
        self.unload(Target::top(tab));
        if self.tabs.remove(&tab).is_some() {
            self.queue(Lane::Parent, Step::Tell(Event::TabClosed(tab)));
        }
    }

    /// Firefox's own check before it leaves a page. For a prompt it switches to the tab, and the user stays.
    pub fn may_leave(&mut self, tab: i32) -> bool {
        for document in self.tabs.get_mut(&tab).unwrap().documents.values_mut() {
            if document.waivers > 0 {
                document.waivers -= 1;
            } else if document.would_prompt() {
                self.active_tab = tab;
                return false;
            }
        }
        true
    }

    /// As Firefox leaves a tab whose process has ended, with no event but the closing of its ports.
    pub fn crash(&mut self, tab: i32, is_in_front: bool) {
        let url = if is_in_front { self.info(tab).unwrap().listed.url } else { "about:blank".into() };
        self.put_document(Target::top(tab), &url);
        self.document(Target::top(tab)).unwrap().keeps_scripts_out = true;
    }

    pub fn discard(&mut self, tab: i32) {
        self.crash(tab, true);
        self.set_status(Target::top(tab), TabStatus::Unloaded);
    }

    pub fn info(&self, id: i32) -> Option<TabInfo> {
        let FakeTab { status, documents } = self.tabs.get(&id)?;
        let (url, active) = (documents.get(&0)?.url.clone(), id == self.active_tab);
        let listed =
            Tab { id, window_id: 1, title: String::new(), url, active, pinned: false, status: *status };
        Some(TabInfo { listed, is_private: false })
    }

    pub fn document(&mut self, target: Target) -> Option<&mut FakeDocument> {
        self.tabs.get_mut(&target.tab)?.documents.get_mut(&target.frame)
    }

    /// Starts a load, which the network ends later.
    pub fn load(&mut self, target: Target, url: &str) {
        self.set_status(target, TabStatus::Loading);
        self.tell(target, url, [Stage::Started]);
        let url = url.to_owned();
        self.later(Lane::Network(target.tab), move |firefox| firefox.respond(target, &url));
    }

    /// Ends a load at once.
    pub fn respond(&mut self, target: Target, url: &str) {
        if self.document(target).is_none() {
            return;
        }
        match self.web.get(url).cloned() {
            Some(Response::Redirect(to)) => return self.respond(target, &to),
            Some(Response::Silence) => return,
            Some(Response::Challenge) => self.queue(Lane::Parent, Step::Challenge(target, url.to_owned())),
            Some(Response::Download) => self.tell(target, url, [Stage::BrokeOff]),
            Some(Response::Refused) => {
                self.tell(target, url, [Stage::Failed { reason: "the connection was refused".into() }]);
                self.put_document(target, url);
            }
            Some(Response::Endless) => {
                self.put_document(target, url);
                return self.tell(target, url, [Stage::Committed, Stage::Parsed]);
            }
            Some(Response::Page(_)) | None => {
                self.put_document(target, url);
                self.tell(target, url, [Stage::Committed, Stage::Parsed, Stage::Completed]);
            }
        }
        self.set_status(target, TabStatus::Complete);
    }

    fn put_document(&mut self, target: Target, url: &str) {
        self.unload(target);
        let response = self.web.get(url).cloned();
        let mut frames = Vec::new();
        if let Some(Response::Page(urls)) = &response {
            for url in urls {
                let frame = self.new_number().into();
                self.put_document(Target { frame, ..target }, url);
                frames.push(frame);
            }
        }
        let document = FakeDocument {
            url: url.to_owned(),
            firefox_id: self.new_number().to_string(),
            frames,
            keeps_scripts_out: matches!(response, Some(Response::Refused)),
            ..FakeDocument::default()
        };
        self.tabs.get_mut(&target.tab).unwrap().documents.insert(target.frame, document);
    }

    fn unload(&mut self, target: Target) {
        let old = self.tabs.get_mut(&target.tab).and_then(|tab| tab.documents.remove(&target.frame));
        let Some(FakeDocument { frames, script, .. }) = old else { return };
        if let Some(port) = script.port {
            self.queue(
                Lane::FromDocument(port),
                Step::Tell(Event::PortClosed { port, is_host_missing: false }),
            );
        }
        frames.into_iter().for_each(|frame| self.unload(Target { frame, ..target }));
    }

    fn set_status(&mut self, target: Target, status: TabStatus) {
        if let Some(tab) = self.tabs.get_mut(&target.tab).filter(|_| target.is_top()) {
            tab.status = status;
        }
    }

    fn tell<const N: usize>(&mut self, target: Target, url: &str, stages: [Stage; N]) {
        let firefox_id = self.document(target).map(|document| document.firefox_id.clone());
        let event = |stage| LoadEvent { target, stage, url: url.to_owned(), firefox_id: firefox_id.clone() };
        self.queue(Lane::Parent, Step::All(stages.map(|stage| Step::Tell(Event::Load(event(stage)))).into()));
    }
}

//! Whether a tab is waiting for the network. It keeps no address, and nothing once the batch is over.

use std::collections::BTreeMap;

use futures_util::stream::{LocalBoxStream, select};
use futures_util::{FutureExt, StreamExt};

use crate::browser::{LoadEvent, Stage, Traffic};
use crate::context::Core;
use crate::state::TabEvent;

enum News {
    Tab(TabEvent),
    Traffic(Traffic),
}

pub struct Activity {
    news: LocalBoxStream<'static, News>,
    now: Seen,
}

#[derive(Default)]
pub struct Seen {
    /// The requests in flight that began during the step, and whether each may change something on its server.
    requests: BTreeMap<String, bool>,
    /// Since [`Activity::take_traffic`].
    pub has_traffic: bool,
    /// A load has started in the top frame, and the old page is still there.
    pub is_leaving: bool,
    /// Since [`Activity::take_arrival`].
    pub has_arrived: bool,
    pub is_closed: bool,
}

impl Seen {
    pub fn is_idle(&self) -> bool {
        self.requests.is_empty()
    }

    pub fn is_writing(&self) -> bool {
        self.requests.values().any(|&is_write| is_write)
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Traffic(Traffic::Started { id, is_write }) => {
                self.requests.insert(id, is_write);
                self.has_traffic = true;
            }
            News::Traffic(Traffic::Ended { id }) => self.has_traffic |= self.requests.remove(&id).is_some(),
            News::Tab(TabEvent::Closed) => self.is_closed = true,
            News::Tab(TabEvent::Load(LoadEvent { target, stage, .. })) if target.is_top() => match stage {
                Stage::Started => self.is_leaving = true,
                Stage::Committed => (self.is_leaving, self.has_arrived) = (false, true),
                Stage::BrokeOff | Stage::Failed { .. } | Stage::Completed => self.is_leaving = false,
                _ => {}
            },
            News::Tab(_) => {}
        }
    }
}

impl Activity {
    pub fn new(core: &Core, tab: i32) -> Self {
        let loads =
            core.state(|state| state.trackers.subscribe(Some(tab))).map(|(_, event)| News::Tab(event));
        let news = select(loads, core.browser().traffic(tab).map(News::Traffic)).boxed_local();
        Self { news, now: Seen::default() }
    }

    pub fn seen(&mut self) -> &Seen {
        while let Some(Some(news)) = self.news.next().now_or_never() {
            self.now.hear(news);
        }
        &self.now
    }

    /// What earlier steps have left running, such as a long poll, does not hold the next one up.
    pub fn begin_step(&mut self) {
        self.take_traffic();
        self.take_arrival();
        self.now.requests.clear();
    }

    pub fn take_traffic(&mut self) -> bool {
        self.seen();
        std::mem::take(&mut self.now.has_traffic)
    }

    pub fn take_arrival(&mut self) -> bool {
        self.seen();
        std::mem::take(&mut self.now.has_arrived)
    }

    /// A new tab's page may have come before this began to listen.
    pub fn note_arrival(&mut self) {
        self.now.has_arrived = true;
    }

    /// For a load of whose end Firefox has not told.
    pub fn give_up_on_load(&mut self) {
        self.seen();
        self.now.is_leaving = false;
    }

    /// Also ends when the page is about to go.
    pub async fn wait_until(&mut self, is_so: impl Fn(&Seen) -> bool) {
        while !(is_so(self.seen()) || self.now.is_leaving || self.now.has_arrived || self.now.is_closed) {
            let Some(news) = self.news.next().await else { return };
            self.now.hear(news);
        }
    }
}

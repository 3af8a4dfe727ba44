//! What a page does some time after a click.

use dombridge_core::browser::{Target, Traffic};

use super::{Firefox, Lane, Step};

impl Firefox {
    pub fn after(&mut self, milliseconds: f64, work: impl FnOnce(&mut Self) + 'static) {
        self.agenda.push((self.now + milliseconds, Step::Do(Box::new(work))));
        self.agenda.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    }

    pub(super) fn keep_agenda(&mut self, limit: f64) -> bool {
        let is_due = self.agenda.first().is_some_and(|(due, _)| *due <= limit);
        if is_due {
            let (due, step) = self.agenda.remove(0);
            self.now = self.now.max(due);
            self.queue(Lane::User, step);
        }
        is_due
    }

    /// `plan` is a method, the milliseconds that the request takes, and an address to go to after it, if any.
    pub(super) fn fetch(&mut self, target: Target, plan: &str) {
        let plan: Vec<_> = plan.split(' ').collect();
        let (id, next) = (self.new_number().to_string(), plan.get(2).map(|url| (*url).to_owned()));
        self.tell_traffic(target.tab, Traffic::Started { id: id.clone(), is_write: plan[0] != "GET" });
        self.after(plan[1].parse().unwrap(), move |firefox| {
            firefox.tell_traffic(target.tab, Traffic::Ended { id });
            next.inspect(|url| firefox.load(target, url));
        });
    }

    fn tell_traffic(&mut self, tab: i32, traffic: Traffic) {
        self.later(Lane::Parent, move |firefox| {
            for (_, listener) in firefox.traffic.iter().filter(|(only, _)| *only == tab) {
                let _ = listener.unbounded_send(traffic.clone());
            }
        });
    }
}

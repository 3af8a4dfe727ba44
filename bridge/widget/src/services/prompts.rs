//! A program's questions to the visitor, who can get away from one that keeps asking or opening modals.

use std::cell::RefCell;

use dombridge_protocol::catalogue::program::Input;
use dombridge_protocol::{Code, Outcome, Result, Tool};

use super::Family;
use crate::prompt::Question;
use crate::screen::Screen;

/// A visitor who closes this many modals in this time is trying to get back to the page.
const DISMISSALS: usize = 3;
const WITHIN_MS: f64 = 10_000.0;

pub(super) async fn input(family: &Family, Input { prompt }: Input, screen: &Screen) -> Outcome {
    // Without a widget the question is a modal, which a loop could keep up for ever.
    family.check_welcome()?;
    let line = Question(screen.ask(&prompt)).answer().await;
    if line.is_none() {
        family.note_dismissal();
    }
    Ok(Input::encode(line).into())
}

/// When the visitor closed a modal, in milliseconds.
#[derive(Default)]
pub(super) struct Dismissals(RefCell<Vec<f64>>);

impl Dismissals {
    pub fn note(&self, now: f64) {
        let mut times = self.0.borrow_mut();
        times.retain(|time| now - time < WITHIN_MS);
        times.push(now);
    }

    pub fn forget(&self) {
        self.0.take();
    }

    pub fn check(&self, now: f64) -> Result<()> {
        let recent = self.0.borrow().iter().filter(|&time| now - time < WITHIN_MS).count();
        if recent < DISMISSALS {
            return Ok(());
        }
        Err(Code::Denied.error(format!("the visitor has just closed {recent} modals; do not reopen them")))
    }
}

#[test]
fn three_dismissals_in_ten_seconds_are_a_refusal_until_the_first_is_old() {
    let dismissals = Dismissals::default();
    dismissals.note(0.0);
    dismissals.note(4_000.0);
    assert_eq!(dismissals.check(4_001.0), Ok(()));
    dismissals.note(8_000.0);
    assert_eq!(dismissals.check(9_999.0).map_err(|error| error.code), Err(Code::Denied));
    assert_eq!(dismissals.check(10_000.0), Ok(()));
    dismissals.forget();
    assert_eq!(dismissals.check(9_999.0), Ok(()));
}

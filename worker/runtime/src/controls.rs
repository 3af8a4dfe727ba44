//! The keys of a game's canvas, as a program that polls them should see them.

use std::collections::VecDeque;

/// A tap that falls between two polls still counts, if the next poll comes this soon.
const TAP_MS: f64 = 250.0;
const MOST_EVENTS: usize = 256;

struct Key {
    code: String,
    held: bool,
    polled: bool,
    /// When it went down, until a poll has seen that.
    unseen_since: Option<f64>,
}

#[derive(Default)]
pub struct Keys {
    known: Vec<Key>,
    /// Whether the key went down, and its code.
    events: VecDeque<(bool, String)>,
}

impl Keys {
    fn key(&mut self, code: &str) -> &mut Key {
        let index = self.known.iter().position(|key| key.code == code).unwrap_or_else(|| {
            self.known.push(Key { code: code.to_owned(), held: false, polled: false, unseen_since: None });
            self.known.len() - 1
        });
        &mut self.known[index]
    }

    pub fn set(&mut self, code: &str, down: bool, now: f64) {
        let key = self.key(code);
        if std::mem::replace(&mut key.held, down) == down {
            return;
        }
        if down && key.polled {
            key.unseen_since = Some(now);
        }
        if self.events.len() == MOST_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back((down, code.to_owned()));
    }

    pub fn release_all(&mut self) {
        for key in &mut self.known {
            key.unseen_since = None;
            if std::mem::take(&mut key.held) {
                self.events.push_back((false, key.code.clone()));
            }
        }
    }

    pub fn is_pressed(&mut self, code: &str, now: f64) -> bool {
        let key = self.key(code);
        key.polled = true;
        key.unseen_since.take().is_some_and(|since| now - since < TAP_MS) || key.held
    }

    pub fn next_event(&mut self) -> Option<(bool, String)> {
        self.events.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_two_polls_counts_once() {
        let mut keys = Keys::default();
        assert!(!keys.is_pressed("Space", 0.0));
        keys.set("Space", true, 10.0);
        keys.set("Space", false, 11.0);
        assert!(keys.is_pressed("Space", 50.0));
        assert!(!keys.is_pressed("Space", 100.0));
    }

    #[test]
    fn repeats_are_no_events_and_blur_releases() {
        let mut keys = Keys::default();
        keys.set("KeyA", true, 0.0);
        keys.set("KeyA", true, 30.0);
        keys.release_all();
        assert!(!keys.is_pressed("KeyA", 40.0));
        let events: Vec<_> = std::iter::from_fn(|| keys.next_event()).collect();
        assert_eq!(events, [(true, "KeyA".to_owned()), (false, "KeyA".to_owned())]);
    }
}

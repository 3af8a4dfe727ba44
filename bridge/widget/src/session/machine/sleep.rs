//! An idle interpreter can give its worker up for an image of itself, from which the next run wakes it.

use super::{Command, Commands, Machine, Phase};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sleep {
    Awake,
    /// The worker has been asked for an image. The number tells this request from earlier ones.
    Dozing(u32),
    /// Python holds something that an image cannot, so it is not asked again until its next run.
    Restless,
    Asleep,
    /// A new worker has the image. Nothing has run in it yet, so the image still holds everything.
    Waking,
}

impl<S: Clone + PartialEq> Machine<S> {
    pub fn needs_image(&self) -> bool {
        matches!(self.sleep, Sleep::Asleep | Sleep::Waking)
    }

    pub fn is_waking(&self) -> bool {
        self.sleep == Sleep::Waking
    }

    pub(super) fn doze(&mut self, out: &mut Commands<S>) {
        if self.has_worker() && self.is_at_rest() && self.sleep == Sleep::Awake {
            self.dozes += 1;
            self.is_packing = true;
            self.sleep = Sleep::Dozing(self.dozes);
            out.push(Command::AskForImage(self.dozes));
        }
    }

    pub(super) fn dozed(&mut self, request: u32, has_image: bool, out: &mut Commands<S>) {
        self.is_packing &= request != self.dozes;
        if self.sleep != Sleep::Dozing(request) {
            return;
        }
        if has_image {
            self.drop_worker(out);
            (self.sleep, self.phase) = (Sleep::Asleep, Phase::Idle);
            out.push(Command::KeepSpare);
        } else {
            self.sleep = Sleep::Restless;
        }
    }

    /// Python has done something, which any image lacks. A crash while it wakes spoils the image too.
    pub(super) fn stir(&mut self) {
        if self.sleep != Sleep::Restless {
            self.sleep = Sleep::Awake;
        }
    }

    /// A run or a call is about to go to the worker.
    pub(super) fn rouse(&mut self, out: &mut Commands<S>) {
        if self.sleep == Sleep::Asleep {
            self.sleep = Sleep::Waking;
            out.push(Command::Wake);
        } else if self.sleep != Sleep::Waking {
            self.sleep = Sleep::Awake;
        }
    }
}

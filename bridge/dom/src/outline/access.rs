//! Which frames of other origins an outline could read. What is kept of an outline must not outlast that access.

use super::model::{Line, Outline, State};

#[derive(Default)]
pub struct FrameAccess {
    /// The addresses of those that were read, at any depth.
    read: Vec<State>,
    /// The refs of the others.
    withheld: Vec<u64>,
}

impl FrameAccess {
    pub fn of(outline: &Outline) -> Self {
        let mut access = Self::default();
        for Line { depth, role, r#ref, states, .. } in &outline.lines {
            if role == "page" && *depth > 0 {
                access.read.extend(states.first().cloned());
            } else if role == "iframe" && states.iter().any(|state| state.key() == "withheld") {
                access.withheld.extend(*r#ref);
            }
        }
        access
    }

    pub fn covers(&self, earlier: &Self) -> bool {
        earlier.read.iter().all(|address| self.read.contains(address))
    }

    /// Empties the frames that are withheld now.
    pub fn redact(&self, earlier: &mut Outline) {
        let mut frame_depth = None;
        earlier.lines.retain(|line| {
            let is_inside = frame_depth.is_some_and(|depth| line.depth > depth);
            if !is_inside {
                frame_depth = line.r#ref.filter(|it| self.withheld.contains(it)).map(|_| line.depth);
            }
            !is_inside
        });
    }
}

#[cfg(test)]
mod tests {
    use super::super::model::sketch;
    use super::*;

    const BOTH: &str =
        "page A url=a\niframe B @1\n page B url=b\n iframe C @2\n  page C url=c\n  link Secret\n link Next";
    const OUTER: &str = "page A url=a\niframe B @1\n page B url=b\n iframe C @2 withheld\n link Next";

    #[test]
    fn access_is_lost_with_a_frame_that_is_withheld_gone_or_elsewhere() {
        let access = |text: &str| FrameAccess::of(&sketch(text));
        assert!(access(BOTH).covers(&access(BOTH)) && access(BOTH).covers(&access(OUTER)));
        assert!(FrameAccess::default().covers(&access("page A url=a\niframe B @1 withheld")));
        for now in [OUTER, "page A url=a", &BOTH.replace("url=c", "url=d")] {
            assert!(!access(now).covers(&access(BOTH)), "{now}");
        }
    }

    #[test]
    fn only_the_lines_of_a_withheld_frame_are_redacted() {
        let mut earlier = sketch(BOTH);
        FrameAccess::of(&sketch(OUTER)).redact(&mut earlier);
        assert_eq!(earlier, sketch(&OUTER.replace(" withheld", "")));
    }
}

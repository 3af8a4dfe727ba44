//! Reports that have not been sent yet, in order and bounded in size.

use crate::{Report, Stream};

/// How much of the end of each stream a run's result keeps.
pub const OUTPUT_BYTES: usize = 1_000_000;

/// What a report weighs beyond its text, so that many tiny ones count too.
const OVERHEAD: usize = 24;

/// The end of `text`, at most `bytes` long.
pub fn tail(text: &str, bytes: usize) -> &str {
    let start = (text.len().saturating_sub(bytes)..text.len()).find(|&at| text.is_char_boundary(at));
    &text[start.unwrap_or(text.len())..]
}

#[derive(Default)]
pub(crate) struct Backlog {
    reports: Vec<Report>,
    pub weight: usize,
}

impl Backlog {
    pub fn push(&mut self, report: Report) {
        self.weight += OVERHEAD + if let Report::Call(call) = &report { call.args.len() } else { 0 };
        self.reports.push(report);
    }

    pub fn print(&mut self, stream: Stream, text: &str) {
        match self.reports.last_mut() {
            Some(Report::Output(last, printed)) if *last == stream => printed.push_str(text),
            _ => self.push(Report::Output(stream, text.to_owned())),
        }
        self.weight += text.len();
        if self.weight > 4 * OUTPUT_BYTES {
            self.drop_early_output();
        }
    }

    /// Keeps a little more than a result does, so that the page notices the loss and says so.
    fn drop_early_output(&mut self) {
        let mut room = [OUTPUT_BYTES + 8; 2];
        for report in self.reports.iter_mut().rev() {
            if let Report::Output(stream, text) = report {
                let room = &mut room[*stream as usize];
                *text = tail(text, *room).to_owned();
                *room -= text.len();
            }
        }
        self.reports.retain(|report| !matches!(report, Report::Output(_, text) if text.is_empty()));
        self.weight = 2 * OUTPUT_BYTES;
    }

    pub fn take(&mut self) -> Vec<Report> {
        std::mem::take(self).reports
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tail_starts_between_characters() {
        assert_eq!([0, 1, 2, 3, 9].map(|bytes| tail("aöb", bytes)), ["", "b", "b", "öb", "aöb"]);
    }

    #[test]
    fn a_flood_keeps_its_end_and_everything_that_is_not_its_stream() {
        let mut backlog = Backlog::default();
        backlog.print(Stream::Stderr, "warning");
        backlog.push(Report::Abandon(7));
        for line in 0..1_000_000 {
            backlog.print(Stream::Stdout, &format!("line {line}\n"));
        }
        let [Report::Output(_, warning), Report::Abandon(7), Report::Output(_, flood)] = &backlog.take()[..]
        else {
            panic!("reports were lost");
        };
        assert_eq!(warning, "warning");
        assert!(flood.ends_with("line 999999\n"));
        assert!((OUTPUT_BYTES + 1..4 * OUTPUT_BYTES).contains(&flood.len()));
    }
}

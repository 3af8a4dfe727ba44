use dombridge_messages::document::{Area, Task};
use dombridge_protocol::catalogue::browser::{Picture, Screenshot};
use dombridge_protocol::{Code, Notice, NoticeKind, Outcome, Reply, Result, Tool};

use crate::browser::{Capture, Target};
use crate::context::Core;
use crate::documents::{self, gone};
use crate::job::Job;
use crate::{health, orders};

/// What model providers accept in a conversation with many images.
const MAX_SIDE_PX: f64 = 2000.0;
const MAX_BASE64_BYTES: usize = 4_000_000;

/// Below this, text cannot be read, so the picture is cut instead.
const MIN_SCALE: f64 = 0.5;

pub async fn take(job: &Job, screenshot: Screenshot) -> Outcome {
    let Screenshot { tab_id, format, quality, selector, full_page } = screenshot;
    if !(1..=100).contains(&quality) {
        return Err(Code::InvalidArgument.error("quality must be from 1 to 100"));
    }
    let target = Target::top(tab_id);
    if documents::target_of(&job.core, tab_id, selector.as_ref()) != target {
        let problem = "this ref is in a frame of another origin; give the selector of the frame itself";
        return Err(Code::InvalidArgument.error(problem));
    }
    health::wake(job, tab_id).await?;
    let before = orders::send(job, target, Task::Measure { selector, full_page }).await?;
    let wanted: Area = serde_json::from_value(before.reply.value).map_err(|_| gone())?;
    let mut scale = (MAX_SIDE_PX / wanted.width.max(wanted.height)).clamp(MIN_SCALE, 1.0);
    let most = MAX_SIDE_PX / scale;
    let area = Area { width: wanted.width.min(most), height: wanted.height.min(most), ..wanted };
    let mut picture = capture(&job.core, tab_id, Capture { area, scale, format, quality }).await?;
    while picture.data.len() > MAX_BASE64_BYTES {
        scale *= 0.9 * (MAX_BASE64_BYTES as f64 / picture.data.len() as f64).sqrt();
        picture = capture(&job.core, tab_id, Capture { area, scale, format, quality }).await?;
    }
    // Firefox captures a tab and not a document, so the decision must hold afterwards too.
    if orders::send(job, target, Task::Confirm).await?.port != before.port {
        return Err(gone());
    }
    Ok(Reply {
        value: Screenshot::encode(picture),
        notices: notice(wanted, area, scale).into_iter().collect(),
    })
}

async fn capture(core: &Core, tab: i32, capture @ Capture { area, scale, .. }: Capture) -> Result<Picture> {
    let area = Area { width: area.width.max(1.0 / scale), height: area.height.max(1.0 / scale), ..area };
    core.browser().capture(tab, Capture { area, ..capture }).await.map_err(|reason| {
        Code::Unavailable.error(format!("Firefox could not capture tab {tab} ({reason}); try again"))
    })
}

fn notice(wanted: Area, area: Area, scale: f64) -> Option<Notice> {
    let size = |area: Area| format!("{:.0}×{:.0}", area.width, area.height);
    let percent = (scale * 100.0).round();
    let message = if wanted.width - area.width >= 1.0 || wanted.height - area.height >= 1.0 {
        format!(
            "cut to the first {} of {} CSS pixels and scaled to {percent}%; scroll, or give a selector, for the rest",
            size(area),
            size(wanted)
        )
    } else if scale < 1.0 {
        format!("scaled to {percent}% of {} CSS pixels", size(wanted))
    } else {
        return None;
    };
    Some(Notice { kind: NoticeKind::Cut, message })
}

use dombridge_link::{Area, Task};
use dombridge_protocol::catalogue::browser::{ImageFormat, Picture, Screenshot};
use dombridge_protocol::{Code, Notice, NoticeKind, Outcome, Reply, Result, Tool};
use serde_json::json;

use crate::call::Call;
use crate::documents::{self, gone};
use crate::firefox::api;
use crate::links::{self, Target};

/// What model providers accept in a conversation with many images.
const MAX_SIDE_PX: f64 = 2000.0;
const MAX_BASE64_BYTES: usize = 4_000_000;

/// Below this, text cannot be read, so the picture is cut instead.
const MIN_SCALE: f64 = 0.5;

pub async fn take(call: &Call, screenshot: Screenshot) -> Outcome {
    let Screenshot { tab_id, format, quality, selector, full_page } = screenshot;
    if !(1..=100).contains(&quality) {
        return Err(Code::InvalidArgument.error("quality must be from 1 to 100"));
    }
    let target = Target::top(tab_id);
    if links::target_of(tab_id, selector.as_ref()) != target {
        let problem = "this ref is in a frame of another origin; give the selector of the frame itself";
        return Err(Code::InvalidArgument.error(problem));
    }
    let before = documents::send(call, target, Task::Measure { selector, full_page }).await?;
    let wanted: Area = serde_json::from_value(before.reply.value).map_err(|_| gone())?;
    let mut scale = (MAX_SIDE_PX / wanted.width.max(wanted.height)).clamp(MIN_SCALE, 1.0);
    let most = MAX_SIDE_PX / scale;
    let area = Area { width: wanted.width.min(most), height: wanted.height.min(most), ..wanted };
    let mut picture = capture(tab_id, area, scale, format, quality).await?;
    while picture.data.len() > MAX_BASE64_BYTES {
        scale *= 0.9 * (MAX_BASE64_BYTES as f64 / picture.data.len() as f64).sqrt();
        picture = capture(tab_id, area, scale, format, quality).await?;
    }
    // Firefox captures a tab and not a document, so the decision must hold afterwards too.
    if documents::send(call, target, Task::Confirm).await?.link.port != before.link.port {
        return Err(gone());
    }
    Ok(Reply {
        value: Screenshot::encode(picture),
        notices: notice(wanted, area, scale).into_iter().collect(),
    })
}

async fn capture(tab: i32, area: Area, scale: f64, format: ImageFormat, quality: u32) -> Result<Picture> {
    let failed = |reason| {
        Code::Unavailable.error(format!("Firefox could not capture tab {tab} ({reason}); try again"))
    };
    // Firefox multiplies the scale by the tab's zoom.
    let zoom: f64 = api("tabs.getZoom", json!([tab])).await.map_err(failed)?;
    let rect = Area { width: area.width.max(1.0 / scale), height: area.height.max(1.0 / scale), ..area };
    let options = json!({ "format": format, "quality": quality, "rect": rect, "scale": scale / zoom });
    let url: String = api("tabs.captureTab", json!([tab, options])).await.map_err(failed)?;
    let (mime_type, data) = url.trim_start_matches("data:").split_once(";base64,").unwrap_or_default();
    Ok(Picture { data: data.to_owned(), mime_type: mime_type.to_owned() })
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

//! Whether a person can see an element.

use web_sys::Element;

use super::look::{has_box, style};
use super::native::Native;
use super::props::Props;
use super::tree::{closest_in_root, descendants, frame_around, is, lineage, parent};

/// Whether the browser draws the element and the frames around it, at whatever size.
pub fn is_rendered(element: &Element) -> bool {
    if is(element, "area") {
        return image_of(element).is_some();
    }
    let drawn = has_box(element).unwrap_or_default()
        || style(element, "display") == "contents"
            && parent(element).is_some_and(|outer| is_rendered(&outer));
    drawn && frame_around(element).is_none_or(|frame| is_rendered(&frame))
}

/// The image on which an area of a map is drawn.
pub fn image_of(area: &Element) -> Option<Element> {
    let map = is(area, "area").then(|| closest_in_root(area, "map"))??;
    let names = ["name", "id"].map(|key| map.dom_get_attribute(key).map(|name| format!("#{name}")));
    let shows_it = |image: &Element| names.contains(&image.dom_get_attribute("usemap")) && is_rendered(image);
    descendants(&area.dom_get_root_node(), "img[usemap]").into_iter().find(shows_it)
}

/// Whether a snapshot has it: it is drawn, and in nothing that is folded or parked.
pub fn is_shown(element: &Element) -> bool {
    let hides = |around: Element| {
        let clips = || {
            !matches!(style(&around, "overflow").as_str(), "" | "visible")
                && style(&around, "display") != "inline"
        };
        let is_out_of_flow = || matches!(style(&around, "position").as_str(), "fixed" | "absolute");
        !is(&around, "html,body") && (is_folded(&around) && clips() || is_out_of_flow() && is_parked(&around))
    };
    is_rendered(element) && !lineage(element).any(hides)
}

/// A panel that is folded by a size of zero. A field of that size is how an editor takes its keys.
pub fn is_folded(element: &Element) -> bool {
    let is_flat = element.dom_client_height() == 0 && element.dom_scroll_height() > 0
        || element.dom_client_width() == 0 && element.dom_scroll_width() > 0;
    is_flat && !is(element, "textarea")
}

/// Whether a panel that is fixed or absolute lies where no scrolling leads, as a closed drawer does. Words for screen
/// readers and fields behind a styled label are put there too, but are no panels.
pub fn is_parked(panel: &Element) -> bool {
    const SMALLEST_PANEL: f64 = 40.0;
    let area = panel.dom_get_bounding_client_rect();
    if area.width() < SMALLEST_PANEL || area.height() < SMALLEST_PANEL {
        return false;
    }
    let Some(view) =
        panel.dom_owner_document().and_then(|document| document.object::<Element>("scrollingElement"))
    else {
        return false;
    };
    // A frame that has no size yet has parked nothing.
    if view.dom_client_height() == 0 {
        return false;
    }
    // A transformed ancestor takes what is fixed along as it scrolls.
    let is_fixed = style(panel, "position") == "fixed" && !panel.flag("offsetParent");
    let is_beyond = |element: &Element| {
        let area = element.dom_get_bounding_client_rect();
        if is_fixed {
            let (width, height) = (view.number("clientWidth"), view.number("clientHeight"));
            return area.right() < 1.0
                || area.bottom() < 1.0
                || area.left() > width - 1.0
                || area.top() > height - 1.0;
        }
        let scrolled = || lineage(panel).map(|around| around.number("scrollLeft")).sum::<f64>();
        area.right() <= 0.0 && area.right() + scrolled() <= 0.0 && style(panel, "direction") == "ltr"
    };
    // A drawer may leave a handle in view.
    let sticks_out = |part: &Element| part.dom_client_width() > 0 && !is_beyond(part);
    is_beyond(panel)
        && !is(panel, "input,textarea,select")
        && !descendants(panel, ":scope>*,:scope>*>*").iter().any(sticks_out)
}

/// What is about to fade in counts as shown.
pub fn may_fade_in(element: &Element) -> bool {
    style(element, "transition-duration") != "0s" || style(element, "animation-name") != "none"
}

/// Whether it holds more than fits into it.
pub fn has_overflow(element: &Element) -> bool {
    element.dom_scroll_height() > element.dom_client_height() + 1
        || element.dom_scroll_width() > element.dom_client_width() + 1
}

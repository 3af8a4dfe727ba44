//! Whether a person can see an element.

use web_sys::Element;

use super::native::Native;
use super::props::{Props, options};
use super::tree::{closest_in_root, descendants, frame_around, is, parent, style};

/// Whether the browser draws the element and the frames around it, at whatever size.
pub fn is_rendered(element: &Element) -> bool {
    if is(element, "area") {
        return image_of(element).is_some();
    }
    let has_box = element.invoke("checkVisibility", &[options(&[("visibilityProperty", true.into())])]);
    let drawn = has_box.is_truthy()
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

/// A panel that is folded by a size of zero.
pub fn is_folded(element: &Element) -> bool {
    element.dom_client_height() == 0 && element.dom_scroll_height() > 0
        || element.dom_client_width() == 0 && element.dom_scroll_width() > 0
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

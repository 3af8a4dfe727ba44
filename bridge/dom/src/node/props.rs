//! Properties by name, for those that several kinds of element share or that web-sys lacks. A type test is no
//! way to them: `instanceof` fails across frames and in a content script. Nothing here throws.

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;

use super::native;

#[wasm_bindgen(raw_module = "#bridge/dom/js/looks.ts")]
extern "C" {
    /// An object as the page's own scripts see it.
    pub fn unwrapped(object: &JsValue) -> JsValue;
}

pub trait Props {
    fn prop(&self, name: &'static str) -> JsValue;

    fn invoke(&self, method: &'static str, arguments: &[JsValue]) -> JsValue;

    fn flag(&self, name: &'static str) -> bool {
        self.prop(name).is_truthy()
    }

    fn string(&self, name: &'static str) -> String {
        self.prop(name).as_string().unwrap_or_default()
    }

    fn number(&self, name: &'static str) -> f64 {
        self.prop(name).as_f64().unwrap_or_default()
    }

    /// What a property such as `form` or `control` points to.
    fn object<T: JsCast>(&self, name: &'static str) -> Option<T>;
}

impl Props for JsValue {
    fn prop(&self, name: &'static str) -> JsValue {
        native::member(self, &native::name(name)).unwrap_or_default()
    }

    fn object<T: JsCast>(&self, name: &'static str) -> Option<T> {
        Some(self.prop(name)).filter(JsValue::is_truthy).map(JsCast::unchecked_into)
    }

    fn invoke(&self, method: &'static str, arguments: &[JsValue]) -> JsValue {
        let arguments: Array = arguments.iter().collect();
        Reflect::apply(self.prop(method).unchecked_ref::<js_sys::Function>(), self, &arguments)
            .unwrap_or_default()
    }
}

/// The members of an array or a DOM collection.
pub fn items<T: JsCast>(list: &JsValue) -> Vec<T> {
    let member = |index| Reflect::get_u32(list, index).ok().map(JsCast::unchecked_into);
    (0..list.number("length") as u32).filter_map(member).collect()
}

pub fn assign(target: &JsValue, fields: &[(&'static str, JsValue)]) {
    for (name, value) in fields {
        drop(Reflect::set(target, &native::name(name), value));
    }
}

pub fn options(fields: &[(&'static str, JsValue)]) -> JsValue {
    let object = Object::new().into();
    assign(&object, fields);
    object
}

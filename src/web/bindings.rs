//! A [`Session`] as JavaScript sees it.

use wasm_bindgen::prelude::wasm_bindgen;

use super::Session;

#[wasm_bindgen]
extern "C" {
    /// The worker defines this.
    #[wasm_bindgen(js_name = ludogateTell)]
    fn tell(kind: &str, text: &str);
}

#[wasm_bindgen(js_name = Session)]
pub struct Bound(Session);

#[wasm_bindgen(js_class = Session)]
impl Bound {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        std::panic::set_hook(Box::new(|panic| tell("panic", &panic.to_string())));
        Self(Session::new(tell))
    }

    pub fn give(&mut self, name: String, bytes: Vec<u8>) {
        self.0.give(name, bytes);
    }

    pub fn answer(&mut self, request: &str) -> String {
        self.0.answer(request)
    }

    pub fn take_attachment(&mut self) -> Vec<u8> {
        self.0.take_attachment()
    }
}

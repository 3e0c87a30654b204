//! Byte buffers that both sides share.

use std::cell::Cell;

use upshift_runtime::{
    self as runtime, ArrayBuffer, DataView, ElementsKind, Intrinsic, JsResult, TypedArray,
};

use super::{Kind, Object, Value};
use crate::convert::Raw;
use crate::{Context, Error, FromJs, IntoJs, Result};

handle! {
    /// An `ArrayBuffer`, a typed array or a `DataView`, whose bytes Rust can borrow in place.
    ///
    /// ```
    /// let mut js = upshift::Isolate::new()?;
    /// let pixels = upshift::Bytes::new(&mut js, vec![0; 4096])?;
    /// js.set_global("pixels", &pixels)?;
    /// pixels.as_mut_slice(&mut js)?[0] = 20;
    /// js.eval::<()>("pixels[1] = pixels[0] + 1")?;
    /// assert_eq!(pixels.as_slice(&js)?[..3], [20, 21, 0]);
    /// # Ok::<(), upshift::Error>(())
    /// ```
    Bytes(Object), "an ArrayBuffer or a view of one", Kind::Bytes
}

impl Bytes {
    /// A `Uint8Array` that takes over these bytes, such as a `Vec<u8>`. They count towards the memory
    /// limit, and are dropped when it is collected. They are copied only if there are at most 256
    /// or they are not 8-byte aligned.
    pub fn new(js: &mut Context, bytes: impl AsMut<[u8]> + Send + 'static) -> Result<Self> {
        js.run(|js| js.new_bytes(bytes).map(|array| Self::hold(js, array)))
    }

    /// The bytes that it covers now, which are none if it is detached.
    pub fn as_slice<'a>(&self, js: &'a Context) -> Result<&'a [u8]> {
        js.lend_bytes(|isolate| self.cells(isolate))
    }

    /// The same, to write to.
    pub fn as_mut_slice<'a>(&self, js: &'a mut Context) -> Result<&'a mut [u8]> {
        js.lend_bytes_mut(|isolate| self.cells(isolate))
    }

    fn cells<'a>(&self, isolate: &'a runtime::Isolate) -> Result<&'a [Cell<u8>]> {
        let value = self.try_open(Context::wrap(isolate));
        let value = value.ok_or_else(|| Error::type_error(super::FOREIGN_HANDLE))?;
        let (buffer, cells) = contents(isolate, value).expect("the handle has that kind");
        if buffer.is_shared() && buffer.has_other_owners(isolate) {
            return Err(Error::type_error(
                "Cannot borrow bytes that another thread shares",
            ));
        }
        Ok(cells)
    }
}

/// The buffer and the bytes of a buffer or a view.
pub(crate) fn contents(
    isolate: &runtime::Isolate,
    value: runtime::Value,
) -> Option<(ArrayBuffer, &[Cell<u8>])> {
    if let Some(array) = value.cast::<TypedArray>() {
        return Some((array.buffer(), array.bytes(isolate)));
    }
    if let Some(view) = value.cast::<DataView>() {
        return Some((view.buffer(), view.bytes(isolate).unwrap_or_default()));
    }
    let buffer = value.cast::<ArrayBuffer>()?;
    Some((buffer, buffer.bytes(isolate)))
}

impl Context {
    pub(crate) fn new_bytes(
        &mut self,
        bytes: impl AsMut<[u8]> + Send + 'static,
    ) -> JsResult<TypedArray> {
        let isolate = self.raw_mut();
        isolate.reserve_memory(0)?;
        let prototype = isolate.intrinsic(Intrinsic::ArrayBufferPrototype);
        let buffer = ArrayBuffer::from_owner(isolate, prototype, bytes)?;
        let prototype = isolate.intrinsic(Intrinsic::Uint8ArrayPrototype);
        let length = Some(buffer.byte_length());
        Ok(TypedArray::new(
            isolate,
            prototype,
            ElementsKind::Uint8,
            buffer,
            0,
            length,
        ))
    }
}

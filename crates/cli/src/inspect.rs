use upshift::internal::runtime::*;
pub fn inspect(isolate: &mut Isolate, value: Value) -> JsResult<String> {
    if let Some(error) = value.cast::<Error>() {
        return Ok(error
            .get(isolate, names::STACK)?
            .to_string(isolate)?
            .to_rust_string(isolate));
    }
    Ok(value.describe(isolate))
}

use upshift::{
    Context, Error, Isolate, Module, ModuleLoader, ModuleRequest, ModuleSource, Promise, Result,
    Source,
};

struct Library;

impl ModuleLoader for Library {
    fn resolve(&self, _: &mut Context, request: ModuleRequest) -> Result<String> {
        Ok(request.specifier.replace("REFERRER", request.referrer))
    }

    fn load(&self, js: &mut Context, name: &str, request: ModuleRequest) -> Result<ModuleSource> {
        Ok(match name {
            _ if request.module_type == Some("text") => {
                ModuleSource::Object(js.eval(format!("({{ default: {name:?} }})"))?)
            }
            "data" => ModuleSource::Text("[1, 2]".into()),
            "first" => ModuleSource::Text("globalThis.order = ['first']".into()),
            "slow" => ModuleSource::Text("export default await 5".into()),
            "main.js/meta" => ModuleSource::Text("export default import.meta.url".into()),
            "native" => ModuleSource::Object(js.eval("({ a: 1, 0: 2 })")?),
            "deferred" => ModuleSource::Deferred {
                names: vec!["seen".into()],
                evaluate: js.eval("() => ({ seen: order.join() })")?,
            },
            "panic" => panic!("in the loader"),
            _ => return Err(Error::new(format!("no {name}"))),
        })
    }
}

fn isolate() -> Isolate {
    let mut js = crate::stressed();
    js.set_module_loader(Library);
    js
}

#[test]
fn every_kind_of_source_links() {
    let js = &mut isolate();
    let source = "
        import 'first';
        import { seen } from 'deferred';
        import data from 'data' with { type: 'json' };
        import text from 'data' with { type: 'text' };
        import * as native from 'native';
        import url from 'REFERRER/meta';
        export default JSON.stringify([seen, data, text, native, url]);";
    let exports = js.eval_module(Source::new(source).name("main.js")).unwrap();
    let expected = r#"["first",[1,2],"data",{"0":2,"a":1},"main.js/meta"]"#;
    assert_eq!(exports.get::<String>(js, "default").unwrap(), expected);
}

#[test]
fn scripts_import_dynamically() {
    let js = &mut isolate();
    let promise: Promise = js
        .eval("import('slow').then((module) => module.default)")
        .unwrap();
    assert_eq!(promise.finish::<i32>(js).unwrap(), 5);
    let promise: Promise = js.eval("import('absent')").unwrap();
    assert_eq!(promise.finish::<()>(js).unwrap_err().message(), "no absent");
}

#[test]
fn failures_are_errors() {
    let js = &mut isolate();
    let mut failure = |source| js.eval_module(source).unwrap_err().message().to_owned();
    assert!(failure("import { b } from 'native'").contains("does not provide an export named 'b'"));
    assert!(failure("import 'data' with { type: 'css' }").contains("\"css\" is unsupported"));
    assert!(failure("await new Promise(() => {})").contains("pending"));
    assert!(failure("import 'panic'").contains("in the loader"));
    assert_eq!(failure("await 0; throw new Error('late')"), "late");
}

#[test]
fn a_module_tells_whether_it_awaits() {
    let js = &mut isolate();
    assert!(
        Module::compile(js, "import 'slow'")
            .unwrap()
            .is_async(js)
            .unwrap()
    );
    assert!(!Module::load(js, "first").unwrap().is_async(js).unwrap());
}

#[test]
fn without_a_loader_only_compiled_modules_are_found() {
    let js = &mut crate::stressed();
    Module::compile(js, Source::new("export const a = 1").name("known")).unwrap();
    assert_eq!(js.import("known").unwrap().get::<i32>(js, "a").unwrap(), 1);
    assert!(
        js.import("/etc/hostname")
            .unwrap_err()
            .message()
            .contains("does not load modules")
    );
}

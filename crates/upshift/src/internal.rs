//! For Upshift's own command line and tests. Anything here may change in any release.

use std::io;

pub use upshift_builtins as builtins;
use upshift_masm::CpuFeatures;
pub use upshift_runtime as runtime;
use upshift_runtime::{Compilers, Options, OwnedIsolate, Realm};

static COMPILERS: Compilers = Compilers {
    stub_address: upshift_interpreter::stub_address,
    initialize_cage: upshift_interpreter::initialize,
    baseline: |bytecode, vector, constants, read| {
        let site = upshift_baseline::SiteConstants {
            vector,
            constants,
            read,
        };
        let compiled = upshift_baseline::compile(bytecode, &site, CpuFeatures::detect());
        (compiled.code, compiled.offsets)
    },
    optimizer: upshift_optimizer::optimize,
};

/// An isolate with one realm. Fails if the system refuses the address space.
pub fn new_isolate(options: Options) -> io::Result<OwnedIsolate> {
    let isolate = OwnedIsolate::new(options, &upshift_builtins::LIBRARY, &COMPILERS)?;
    Realm::new(&isolate);
    Ok(isolate)
}

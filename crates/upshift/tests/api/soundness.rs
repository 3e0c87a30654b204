//! Panics and roots in the places where a mistake would corrupt memory.

use std::panic::panic_any;
use std::sync::atomic::{AtomicUsize, Ordering};

use upshift::internal::runtime::{Collection, Termination};
use upshift::{Class, ClassBuilder, ErrorKind, Instance, Isolate, internal};

use crate::stressed;

/// `OwnedIsolate` is `Send` on the strength of this.
const _: () = {
    const fn is_send<T: Send>() {}
    is_send::<internal::runtime::Isolate>();
};

#[cfg(feature = "events")]
#[test]
fn a_listener_may_panic_in_the_middle_of_a_deoptimisation() {
    let warm_up = "const add = (x) => x + 1;
        const fail = (is) => { if (is) throw 1 };
        const guarded = (is) => { try { [is].forEach(fail) } catch {} };
        for (let turn = 0; turn < 50; turn++) add(turn), guarded(false);";
    // At a guard, and in the unwinder.
    for source in ["add('text')", "guarded(true)"] {
        let mut options = internal::runtime::Options::default();
        (options.tiers.eager, options.tiers.predictable) = (true, true);
        let mut js = Isolate::with_options(internal::options(options)).unwrap();
        js.eval::<()>(warm_up).unwrap();
        js.subscribe(|event| assert!(event.kind() != "deopt", "unheard of"));
        let error = js.eval::<()>(source).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Panic);
        assert_eq!(error.message(), "a host function panicked: unheard of");
        assert_eq!(js.eval::<i32>("6 * 7").unwrap(), 42);
    }
}

/// A panic's payload whose destructor panics with another.
struct Endless;

impl Drop for Endless {
    fn drop(&mut self) {
        panic_any(Self);
    }
}

#[test]
fn the_payload_of_a_panic_may_panic_when_it_is_dropped() {
    let js = &mut stressed();
    js.set_function("fail", || -> bool { panic_any(Endless) })
        .unwrap();
    let error = js.eval::<()>("fail()").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Panic);
    assert_eq!(js.eval::<i32>("6 * 7").unwrap(), 42);
}

#[test]
fn a_value_whose_destructor_panics_is_dropped_once() {
    static DROPS: AtomicUsize = AtomicUsize::new(0);
    struct Fragile;
    impl Class for Fragile {
        const NAME: &str = "Fragile";
        fn define(_: &mut ClassBuilder<Self>) {}
    }
    impl Drop for Fragile {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Ordering::Relaxed);
            panic_any(Endless);
        }
    }
    let mut js = Isolate::new().unwrap();
    drop(Instance::new(&mut js, Fragile).unwrap());
    js.collect_garbage();
    assert_eq!(DROPS.load(Ordering::Relaxed), 1);
    drop(js);
    assert_eq!(DROPS.load(Ordering::Relaxed), 1);
}

#[test]
fn a_panic_in_the_engine_poisons_the_isolate_even_during_a_termination() {
    let js = &mut Isolate::new().unwrap();
    let result = internal::enter::<()>(js, |isolate| {
        _ = isolate.terminate(Termination::Interrupted);
        panic!("a fault")
    });
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Internal);
    assert_eq!(js.eval::<()>("0").unwrap_err().kind(), ErrorKind::Internal);
}

#[test]
fn a_poisoned_isolate_never_collects() {
    let js = &mut Isolate::new().unwrap();
    let result = internal::enter(js, |isolate| {
        _ = isolate.poison(Box::new("a fault"));
        isolate.collect(Collection::Major);
        Ok(())
    });
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Internal);
    assert_eq!(internal::isolate(js).heap_statistics().major_collections, 0);
}

#[test]
fn the_keys_of_an_object_that_nothing_else_has_stay_alive() {
    let source = "function orphan(name) {
            const target = Object.create(null);
            for (let index = 0; index < 20; index++) target[Symbol(name + index)] = index;
            const { proxy, revoke } = Proxy.revocable(target, { get ownKeys() { revoke() } });
            return proxy;
        }
        let wrong = 0;
        for (let turn = 0; turn < 100; turn++) {
            const keys = Reflect.ownKeys(orphan(`${turn}.`));
            for (let index = 0; index < 20; index++) {
                if (keys[index].description !== `${turn}.${index}`) wrong++;
            }
        }
        wrong";
    assert_eq!(stressed().eval::<i32>(source).unwrap(), 0);
}

/// As `stacker` and the like do, behind a safe interface.
#[cfg(target_arch = "x86_64")]
fn on_another_stack(mut run: &mut dyn FnMut()) {
    extern "C" fn call(run: &mut &mut dyn FnMut()) {
        run();
    }
    let mut stack = vec![0u128; 1 << 16];
    // SAFETY: the new stack is aligned and has a mebibyte, and the callee preserves `r12`.
    unsafe {
        std::arch::asm!(
            // A backtrace ends here.
            ".cfi_remember_state", ".cfi_undefined rip",
            "mov r12, rsp", "mov rsp, rsi", "call rax", "mov rsp, r12",
            ".cfi_restore_state",
            in("rdi") &raw mut run,
            in("rsi") stack.as_mut_ptr_range().end,
            in("rax") call as *const (),
            out("r12") _,
            clobber_abi("C"),
        );
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_collection_is_refused_after_a_switch_of_stacks_within_a_call() {
    let js = &mut Isolate::new().unwrap();
    js.set_function("isRefused", |js: &mut upshift::Context| {
        let mut is_refused = false;
        on_another_stack(&mut || {
            let collect = std::panic::AssertUnwindSafe(|| js.collect_garbage());
            is_refused = std::panic::catch_unwind(collect).is_err();
        });
        is_refused
    })
    .unwrap();
    assert!(js.eval::<bool>("isRefused()").unwrap());
}

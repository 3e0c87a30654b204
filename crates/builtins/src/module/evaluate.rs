//! Evaluation, with top-level `await`: the specification's depth-first search, in which the modules
//! of a cycle finish together.

use std::cell::Cell;

use upshift_runtime::*;

use super::{Status, set_status, status, template};
use crate::generator::{self, Mode};
use crate::promise::{self, attempt};

/// The last `async_order` that was given out. A module has one while it waits or is waited for.
#[derive(Default)]
struct AsyncOrder(Cell<i32>);

fn cycle_root(module: Module) -> Module {
    module.cycle_root().unwrap_or(module)
}

fn has_failed(module: Module) -> bool {
    !module.error().is_hole()
}

pub(super) fn has_await(isolate: &Isolate, module: Module) -> bool {
    template(isolate, module).is_some_and(|template| template.function.is_async)
}

fn parents(isolate: &Isolate, module: Module) -> List {
    let parents = module.async_parents();
    FixedArray::collect(
        isolate,
        (0..parents.len()).map(|index| parents.fast_element(isolate, index)),
    )
    .into()
}

/// Starts a module that is prepared. The promise tells when it has finished.
pub fn evaluate(isolate: &mut Isolate, module: Module) -> JsResult<Promise> {
    let module = cycle_root(module);
    if let Some(promise) = module.promise() {
        return Ok(promise);
    }
    let promise = promise::new_promise(isolate);
    module.set_promise(Some(promise));
    let mut stack = List::new(isolate);
    let result = visit(isolate, module, &mut stack, &mut 0);
    // The host may go on after a termination, and must not find modules that seem to be running.
    let outcome = attempt(isolate, result).unwrap_or_else(|_| {
        let message = "The module was stopped before it had finished";
        Err(isolate.new_error(Intrinsic::ErrorPrototype, message).into())
    });
    match outcome {
        Ok(()) if status(module) == Status::Evaluated => {
            promise::settle(isolate, promise, Ok(Value::UNDEFINED))
        }
        Ok(()) => {}
        Err(error) => {
            for unfinished in stack.iter().map(Value::expect::<Module>) {
                set_status(unfinished, Status::Evaluated);
                unfinished.set_error(error);
            }
            promise::settle(isolate, promise, Err(error));
        }
    }
    isolate.check_termination().map(|()| promise)
}

/// InnerModuleEvaluation.
fn visit(
    isolate: &mut Isolate,
    module: Module,
    stack: &mut List,
    next_index: &mut i32,
) -> JsResult<()> {
    if status(module) >= Status::Evaluating {
        return if has_failed(module) {
            Err(isolate.throw(module.error()))
        } else {
            Ok(())
        };
    }
    isolate.check_stack()?;
    let index = std::mem::replace(next_index, *next_index + 1);
    set_status(module, Status::Evaluating);
    module.set_ancestor_index(index);
    stack.push(isolate, module)?;
    for mut needed in module.requested().iter().map(Value::expect::<Module>) {
        visit(isolate, needed, stack, next_index)?;
        if status(needed) == Status::Evaluating {
            module.set_ancestor_index(module.ancestor_index().min(needed.ancestor_index()));
        } else {
            needed = cycle_root(needed);
            visit(isolate, needed, stack, next_index)?;
        }
        if needed.async_order() != 0 {
            module.set_pending(module.pending() + 1);
            needed.async_parents().push(isolate, module)?;
        }
    }
    if module.pending() > 0 || has_await(isolate, module) {
        let order = &isolate.extension::<AsyncOrder>().0;
        order.update(|order| order + 1);
        module.set_async_order(order.get());
    }
    if module.pending() == 0 {
        execute(isolate, module)?;
    }
    while module.ancestor_index() == index
        && let Some(member) = stack.pop().map(Value::expect::<Module>)
    {
        set_status(
            member,
            if member.async_order() == 0 {
                Status::Evaluated
            } else {
                Status::EvaluatingAsync
            },
        );
        member.set_cycle_root(Some(module));
        if member == module {
            break;
        }
    }
    Ok(())
}

static ON_FULFILLED: NativeFunction = NativeFunction::new("", 0, |isolate, call| {
    fulfilled(isolate, call.captured().expect()).map(|()| Value::UNDEFINED)
});
static ON_REJECTED: NativeFunction = NativeFunction::new("", 1, |isolate, call| {
    rejected(isolate, call.captured().expect(), call.argument(0)).map(|()| Value::UNDEFINED)
});

/// Runs the body, or starts it if it has an `await`.
fn execute(isolate: &mut Isolate, module: Module) -> JsResult<()> {
    if module.script().is_none() {
        let exports = module.generator().call(isolate, Value::UNDEFINED, &[])?;
        module.set_generator(Value::UNDEFINED);
        return super::load::copy_exports(isolate, module, exports);
    }
    let result = generator::resume(
        isolate,
        module.generator().expect(),
        Mode::Next,
        Value::UNDEFINED,
    )?;
    module.set_generator(Value::UNDEFINED);
    if has_await(isolate, module) {
        let handlers = [&ON_FULFILLED, &ON_REJECTED]
            .map(|native| Function::native(isolate, native, module).into());
        promise::subscribe(isolate, result.expect(), handlers, Value::UNDEFINED);
    }
    Ok(())
}

fn finish(isolate: &Isolate, module: Module, settlement: promise::Settlement) {
    module.set_async_order(0);
    set_status(module, Status::Evaluated);
    module.set_error(settlement.err().unwrap_or(Value::HOLE));
    module
        .promise()
        .into_iter()
        .for_each(|promise| promise::settle(isolate, promise, settlement));
}

/// GatherAvailableAncestors. It never collects, so `ready` may hold modules.
fn gather_ready(isolate: &Isolate, module: Module, ready: &mut Vec<Module>) -> JsResult<()> {
    isolate.check_stack()?;
    for parent in parents(isolate, module)
        .iter()
        .map(Value::expect::<Module>)
        .filter(|&parent| !has_failed(cycle_root(parent)))
    {
        parent.set_pending(parent.pending() - 1);
        if parent.pending() == 0 {
            ready.push(parent);
            if !has_await(isolate, parent) {
                gather_ready(isolate, parent, ready)?;
            }
        }
    }
    Ok(())
}

/// AsyncModuleExecutionFulfilled.
fn fulfilled(isolate: &mut Isolate, module: Module) -> JsResult<()> {
    if status(module) == Status::Evaluated {
        return Ok(());
    }
    finish(isolate, module, Ok(Value::UNDEFINED));
    let mut ready = Vec::new();
    gather_ready(isolate, module, &mut ready)?;
    ready.sort_by_key(|parent| parent.async_order());
    let ready = FixedArray::collect(isolate, ready.into_iter().map(Value::from));
    for parent in ready
        .iter()
        .map(Value::expect::<Module>)
        .filter(|&parent| status(parent) != Status::Evaluated)
    {
        let result = execute(isolate, parent);
        match attempt(isolate, result)? {
            Ok(()) if has_await(isolate, parent) => {}
            Ok(()) => finish(isolate, parent, Ok(Value::UNDEFINED)),
            Err(error) => rejected(isolate, parent, error)?,
        }
    }
    Ok(())
}

/// AsyncModuleExecutionRejected.
fn rejected(isolate: &Isolate, module: Module, error: Value) -> JsResult<()> {
    if status(module) == Status::Evaluated {
        return Ok(());
    }
    isolate.check_stack()?;
    finish(isolate, module, Err(error));
    parents(isolate, module)
        .iter()
        .try_for_each(|parent| rejected(isolate, parent.expect(), error))
}

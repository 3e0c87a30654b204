//! V8's natives for tests and experiments, such as `%OptimizeFunctionOnNextCall(f)`. Scripts reach
//! them only under `--allow-natives-syntax`.

use upshift_abi::ElementsKind;
use upshift_runtime::*;

/// V8's numbers for the bits of `%GetOptimizationStatus`.
mod status {
    pub const IS_FUNCTION: u32 = 1;
    pub const NEVER_OPTIMIZE: u32 = 1 << 1;
    pub const MAYBE_DEOPTED: u32 = 1 << 2;
    pub const OPTIMIZED: u32 = 1 << 3;
    pub const MAGLEVVED: u32 = 1 << 4;
    pub const TURBOFANNED: u32 = 1 << 5;
    pub const INTERPRETED: u32 = 1 << 6;
    pub const MARKED_FOR_OPTIMIZATION: u32 = 1 << 7;
    pub const IS_EXECUTING: u32 = 1 << 10;
    pub const TOPMOST_FRAME_IS_TURBOFANNED: u32 = 1 << 11;
    pub const LITE_MODE: u32 = 1 << 12;
    pub const BASELINE: u32 = 1 << 14;
    pub const TOPMOST_FRAME_IS_INTERPRETED: u32 = 1 << 15;
    pub const TOPMOST_FRAME_IS_BASELINE: u32 = 1 << 16;
    pub const IS_LAZY: u32 = 1 << 17;
    pub const TOPMOST_FRAME_IS_MAGLEV: u32 = 1 << 18;
    pub const MARKED_FOR_MAGLEV_OPTIMIZATION: u32 = 1 << 21;
}

/// None if there is no native of that name.
pub fn call(isolate: &mut Isolate, name: &str, arguments: &[Value]) -> JsResult<Option<Value>> {
    let [first, second] =
        [0, 1].map(|index| arguments.get(index).copied().unwrap_or(Value::UNDEFINED));
    if let Some(answer) = ask(isolate, name, first, second) {
        return Ok(Some(answer.into()));
    }
    let site = |isolate: &Isolate| {
        script_site(isolate, first).ok_or_else(|| {
            isolate.type_error(format!("%{name} needs a function written in JavaScript"))
        })
    };
    match name {
        "PrepareFunctionForOptimization" | "EnsureFeedbackVectorForFunction" => {
            site(isolate)?.prepare(isolate)?
        }
        "OptimizeFunctionOnNextCall" => site(isolate)?.optimize_on_next_call(isolate, Tier::Top),
        "OptimizeMaglevOnNextCall" => site(isolate)?.optimize_on_next_call(isolate, Tier::Mid),
        "CompileBaseline" => site(isolate)?.compile_baseline(isolate)?,
        "NeverOptimizeFunction" => site(isolate)?.never_optimize(isolate),
        "DeoptimizeFunction" => site(isolate)?.deoptimize(isolate),
        "DeoptimizeNow" => isolate
            .running_site()
            .into_iter()
            .for_each(|site| site.deoptimize(isolate)),
        "OptimizeOsr" => isolate
            .running_site()
            .into_iter()
            .for_each(|site| site.optimize_at_next_loop(isolate)),
        "CollectGarbage" => isolate.collect(Collection::Major),
        "GetOptimizationStatus" => {
            return Ok(Some(Value::integer(
                isolate,
                optimization_status(isolate, first),
            )));
        }
        "DebugPrint" => {
            println!("{}", describe(isolate, first));
            return Ok(Some(first));
        }
        _ => return Ok(None),
    }
    Ok(Some(Value::UNDEFINED))
}

fn script_site(isolate: &Isolate, value: Value) -> Option<ClosureSite> {
    let site = value.cast::<Function>()?.site();
    site.template(isolate).map(|_| site)
}

/// The natives that give a boolean.
fn ask(isolate: &Isolate, name: &str, first: Value, second: Value) -> Option<bool> {
    let shape = |value: Value| value.as_object().map(|object| object.shape());
    let has_elements = |test: fn(ElementsKind) -> bool| {
        shape(first).is_some_and(|shape| test(shape.elements_kind()))
    };
    let is_in =
        |tier| script_site(isolate, first).is_some_and(|site| site.active_tier(isolate) == tier);
    Some(match name {
        "IsSmi" => first.is_smi(),
        "HaveSameMap" => shape(first).is_some() && shape(first) == shape(second),
        "HasFastProperties" => shape(first).is_some_and(|shape| !shape.is_dictionary()),
        "HasFastElements" => has_elements(ElementsKind::is_fast),
        "HasSmiElements" => has_elements(ElementsKind::is_smi),
        "HasDoubleElements" => has_elements(ElementsKind::is_double),
        "HasObjectElements" => {
            has_elements(|kind| kind.is_fast() && !kind.is_smi() && !kind.is_double())
        }
        "HasSmiOrObjectElements" => has_elements(|kind| kind.is_fast() && !kind.is_double()),
        "HasHoleyElements" => has_elements(ElementsKind::is_holey),
        "HasPackedElements" => has_elements(|kind| kind.is_fast() && !kind.is_holey()),
        "HasDictionaryElements" => has_elements(|kind| kind == ElementsKind::Dictionary),
        "ActiveTierIsIgnition" => is_in(Tier::Interpreter),
        "ActiveTierIsSparkplug" => is_in(Tier::Baseline),
        "ActiveTierIsMaglev" => is_in(Tier::Mid),
        "ActiveTierIsTurbofan" => is_in(Tier::Top),
        "CurrentFrameIsTurbofan" => {
            isolate
                .running_site()
                .and_then(|site| site.running_tier(isolate))
                == Some(Tier::Top)
        }
        _ => return None,
    })
}

fn optimization_status(isolate: &Isolate, function: Value) -> u32 {
    use status::*;
    let tiers = &isolate.options.tiers;
    let flag = |holds: bool, bit: u32| if holds { bit } else { 0 };
    let general = flag(tiers.jitless, LITE_MODE)
        | flag(tiers.jitless || !(tiers.mid || tiers.top), NEVER_OPTIMIZE)
        | flag(tiers.deopt_every_n_times.is_some(), MAYBE_DEOPTED)
        | flag(function.cast::<Function>().is_some(), IS_FUNCTION);
    let Some(site) = script_site(isolate, function) else {
        return general;
    };
    let active = match site.active_tier(isolate) {
        _ if site.vector().is_none() => IS_LAZY,
        Tier::Interpreter => INTERPRETED,
        Tier::Baseline => BASELINE,
        Tier::Mid => OPTIMIZED | MAGLEVVED,
        Tier::Top => OPTIMIZED | TURBOFANNED,
    };
    let requested = match site.requested_tier(isolate) {
        None => 0,
        Some(Tier::Top) => MARKED_FOR_OPTIMIZATION,
        Some(_) => MARKED_FOR_MAGLEV_OPTIMIZATION,
    };
    let running = site.running_tier(isolate).map_or(0, |tier| {
        IS_EXECUTING
            | match tier {
                Tier::Interpreter => TOPMOST_FRAME_IS_INTERPRETED,
                Tier::Baseline => TOPMOST_FRAME_IS_BASELINE,
                Tier::Mid => TOPMOST_FRAME_IS_MAGLEV,
                Tier::Top => TOPMOST_FRAME_IS_TURBOFANNED,
            }
    });
    general | active | requested | running
}

/// A value, and how the engine stores it.
fn describe(isolate: &Isolate, value: Value) -> String {
    let text = value.describe(isolate);
    let Some(shape) = value.as_object().map(|object| object.shape()) else {
        let kind = match value {
            _ if value.is_smi() => "Smi: ",
            _ if value.as_number().is_some() => "HeapNumber: ",
            _ => "",
        };
        return format!("DebugPrint: {kind}{text}");
    };
    let mode = if shape.is_dictionary() {
        "DictionaryProperties"
    } else {
        "FastProperties"
    };
    let mut lines = vec![
        format!("DebugPrint: {text}"),
        format!(" - map: {:#x} [{mode}]", shape.as_value().tagged().0),
        format!(" - elements kind: {:?}", shape.elements_kind()),
        format!(" - inobject properties: {}", shape.in_object_count()),
    ];
    lines.extend(shape.owners().map(|owner| {
        let field = owner.field();
        format!(
            "    #{}: {}{:?} field, {}",
            owner.key().describe(isolate),
            if field.is_constant { "const " } else { "" },
            field.representation,
            if field.is_out_of_line {
                "out of line"
            } else {
                "in-object"
            },
        )
    }));
    if let Some(site) = script_site(isolate, value) {
        lines.push(format!(" - tier: {:?}", site.active_tier(isolate)));
    }
    lines.join("\n")
}

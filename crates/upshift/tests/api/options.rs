use std::time::{Duration, UNIX_EPOCH};

use upshift::{ErrorKind, Isolate, Options, Realm};

#[test]
fn the_host_supplies_the_clock() {
    let options = Options::new().clock(|| UNIX_EPOCH + Duration::from_secs(86_400));
    let js = &mut Isolate::with_options(options).unwrap();
    let times: (i64, String) = js.eval("[Date.now(), new Date().toISOString()]").unwrap();
    assert_eq!(times, (86_400_000, "1970-01-02T00:00:00.000Z".into()));

    let js = &mut Isolate::with_options(Options::new().clock(|| panic!("no time"))).unwrap();
    assert_eq!(
        js.eval::<()>("Date()").unwrap_err().kind(),
        ErrorKind::Panic
    );
    assert_eq!(js.eval::<i32>("1").unwrap(), 1);
}

#[test]
#[cfg(feature = "temporal")]
fn each_isolate_has_its_time_zone() {
    let in_zone = |name| {
        let options = Options::new().clock(|| UNIX_EPOCH + Duration::from_nanos(1));
        Isolate::with_options(options.time_zone(name))
    };
    let mut isolates = ["asia/tokyo", "America/Lima"].map(|name| in_zone(name).unwrap());
    let source = "`${new Date().getHours()} ${Temporal.Now.zonedDateTimeISO()}`";
    assert_eq!(
        isolates
            .each_mut()
            .map(|js| js.eval::<String>(source).unwrap()),
        [
            "9 1970-01-01T09:00:00.000000001+09:00[Asia/Tokyo]",
            "19 1969-12-31T19:00:00.000000001-05:00[America/Lima]"
        ]
    );
    let error = in_zone("Mars/Olympus").unwrap_err();
    assert!(error.to_string().contains("Mars/Olympus"));
}

#[test]
#[cfg(feature = "intl")]
fn each_isolate_has_its_locale() {
    let in_locale = |tag| Isolate::with_options(Options::new().locale(tag));
    let source = "`${(1234567.5).toLocaleString()} ${'ä'.localeCompare('z')}`";
    for (tag, expected) in [("hi-in", "12,34,567.5 -1"), ("da", "1.234.567,5 1")] {
        let text: String = in_locale(tag).unwrap().eval(source).unwrap();
        assert_eq!(text, expected);
    }
    for tag in ["de_DE", "zxx"] {
        assert!(in_locale(tag).unwrap_err().to_string().contains(tag));
    }
}

#[test]
fn a_seed_decides_the_random_numbers() {
    let numbers = |seed| -> Vec<f64> {
        let mut js = Isolate::with_options(Options::new().random_seed(seed)).unwrap();
        js.eval("Array.from({ length: 100000 }, () => Math.random())")
            .unwrap()
    };
    assert_eq!(numbers(0), numbers(0));
    assert_ne!(numbers(0)[0], numbers(1)[0]);
    assert!((numbers(0).iter().sum::<f64>() - 50_000.0).abs() < 500.0);
}

#[test]
fn eval_can_be_turned_off_in_every_realm() {
    let js = &mut Isolate::with_options(Options::new().allow_eval(false)).unwrap();
    for realm in [Realm::current(js), Realm::new(js).unwrap()] {
        for source in [
            "eval('1')",
            "(0, eval)('1')",
            "Function('1')",
            "(async function* () {}).constructor('1')",
        ] {
            let error = realm.enter(js, |js| js.eval::<()>(source)).unwrap_err();
            assert_eq!(error.name(), Some("EvalError"), "{source}");
        }
    }
}

#[test]
fn a_memory_limit_is_capped() {
    let js = Isolate::with_options(Options::new().memory_limit(usize::MAX)).unwrap();
    assert_eq!(js.memory_limit(), Options::MAX_MEMORY_LIMIT);
}

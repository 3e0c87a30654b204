//! Links the command at a fixed address. Otherwise the loader would patch some 56,000 pointers,
//! mostly in locale data, on every start. The heap and generated code still get random addresses.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name: &str, value: &str| std::env::var(name).is_ok_and(|found| found == value);
    let features = std::env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
    // A static program is linked in another way.
    if is("CARGO_CFG_TARGET_OS", "linux") && !features.contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

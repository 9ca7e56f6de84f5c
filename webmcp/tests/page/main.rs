//! Seeded property tests of a `Page`. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make longer runs.

mod calls;
mod fuzz;
mod rig;
mod sleepers;
mod tree;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    let config = Config::default();
    let is_long = std::env::var_os("PROPTEST_CASES").is_some();
    Config {
        cases: if is_long { config.cases } else { 100 },
        rng_seed: match config.rng_seed {
            RngSeed::Random => RngSeed::Fixed(1),
            chosen => chosen,
        },
        failure_persistence: None,
        ..config
    }
}

//! Making an instruction's handlers from its function.

/// The handler that runs an instruction's function through `run_fast` or `run_slow`.
macro_rules! handler {
    ($path:ident, $instruction:expr) => {
        |core, operations, budget| {
            $crate::hardware::cpu::dispatch::$path(
                core,
                operations,
                budget,
                #[inline(always)]
                |step| $instruction(step),
            )
        }
    };
}

/// The fast and the slow copy of an instruction's function.
macro_rules! form {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form {
            rank: $crate::hardware::cpu::dispatch::rank_of(&$instruction),
            fast: $crate::hardware::cpu::dispatch::handler!(run_fast, $instruction),
            slow: $crate::hardware::cpu::dispatch::handler!(run_slow, $instruction),
        }
    };
}

/// Only the slow copy, for an instruction that is too rare to gain from a fast one.
macro_rules! rare {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form::single(
            $crate::hardware::cpu::step::UNCOMMON,
            $crate::hardware::cpu::dispatch::handler!(run_slow, $instruction),
        )
    };
}

/// Only the fast copy, for an instruction that cannot fail: it accesses no memory and raises no exception.
macro_rules! infallible {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form::single(
            $crate::hardware::cpu::dispatch::rank_of(&$instruction),
            $crate::hardware::cpu::dispatch::handler!(run_fast, $instruction),
        )
    };
}

pub(crate) use {form, handler, infallible, rare};

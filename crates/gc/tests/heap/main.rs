//! The collector's tests, on a small object model of their own.

mod behaviour;
mod model;
mod random_graphs;

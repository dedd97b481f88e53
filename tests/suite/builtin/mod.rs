//! Tests of the flow, the drawing analyses and the built-in inbetweener.

mod drawing;
mod filters;
mod flow;
mod inbetweens;
mod scene;

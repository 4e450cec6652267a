package io.icelift.spark;

/** The two ways in which a source's rows reach a target. */
enum Route {
  COPY,
  QUERY
}

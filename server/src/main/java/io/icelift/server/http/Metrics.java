package io.icelift.server.http;

import io.javalin.config.JavalinConfig;
import io.javalin.router.Endpoint;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;

/** Serves {@code /metrics}. It needs no token, so no label holds a name or a client's text. */
final class Metrics {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter requests =
      Counter.builder()
          .name("icelift_http_requests_total")
          .help("Requests, by route and HTTP code")
          .labelNames("route", "code")
          .withoutExemplars()
          .register(registry);
  private final Histogram durations =
      Histogram.builder()
          .name("icelift_http_request_duration_seconds")
          .help("How long requests took")
          .labelNames("route")
          .classicOnly()
          .withoutExemplars()
          .register(registry);

  PrometheusRegistry registry() {
    return registry;
  }

  void register(JavalinConfig config) {
    config.requestLogger.http(
        (request, milliseconds) -> {
          Endpoint matched = request.endpoints().matchedHttpEndpoint();
          String route = matched == null ? "none" : matched.path;
          requests.labelValues(route, Integer.toString(request.statusCode())).inc();
          durations.labelValues(route).observe(milliseconds / 1000.0);
        });
    config.routes.get(
        "/metrics",
        request -> {
          ByteArrayOutputStream text = new ByteArrayOutputStream();
          PrometheusTextFormatWriter.create()
              .write(text, registry.scrape(), EscapingScheme.UNDERSCORE_ESCAPING);
          request.contentType(PrometheusTextFormatWriter.CONTENT_TYPE).result(text.toByteArray());
        },
        Access.ANYONE);
  }
}

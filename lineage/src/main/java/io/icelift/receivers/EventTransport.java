package io.icelift.receivers;

import io.icelift.lineage.delivery.Undelivered;
import io.icelift.settings.LineageSettings;
import io.openlineage.client.OpenLineageClientException;
import io.openlineage.client.OpenLineageClientUtils;
import io.openlineage.client.transports.ApiKeyTokenProvider;
import io.openlineage.client.transports.FileConfig;
import io.openlineage.client.transports.FileTransport;
import io.openlineage.client.transports.HttpConfig;
import io.openlineage.client.transports.HttpTransport;
import io.openlineage.client.transports.HttpTransportResponseException;
import io.openlineage.client.transports.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.util.Timeout;

/**
 * One of OpenLineage's transports. It is built by hand: the client's own set-up would also read the
 * files and variables that are meant for a platform's listener.
 */
final class EventTransport {
  private final LineageSettings.Transport settings;
  private final Transport transport;

  EventTransport(LineageSettings.Transport settings) {
    this.settings = settings;
    this.transport =
        settings instanceof LineageSettings.File file
            ? new FileTransport(new FileConfig(file.location().toString()))
            : overHttp((LineageSettings.Http) settings);
  }

  void emit(String event) throws Undelivered {
    try {
      if (settings instanceof LineageSettings.File file) {
        // The transport would only log that it cannot write.
        Files.write(
            file.location(), new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      }
      transport.emit(OpenLineageClientUtils.runEventFromJson(event));
    } catch (HttpTransportResponseException e) {
      throw Undelivered.ofHttp(e.getStatusCode(), String.valueOf(e.getBody()));
    } catch (OpenLineageClientException e) {
      throw Undelivered.unreachable(e.getCause() == null ? e : e.getCause());
    } catch (IOException e) {
      throw Undelivered.unreachable(e);
    }
  }

  private static Transport overHttp(LineageSettings.Http http) {
    Timeout timeout = Timeout.ofMilliseconds(http.timeoutInMillis());
    return new HttpTransport(
        HttpClients.custom()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(timeout)
                            .setSocketTimeout(timeout)
                            .setTimeToLive(timeout)
                            .build())
                    .build())
            .addResponseInterceptorLast((answer, entity, context) -> examine(answer))
            .build(),
        config(http));
  }

  /**
   * The transport would take a redirect for a delivery, and an answer without a body for a fault.
   */
  private static void examine(HttpResponse answer) throws IOException {
    if (answer.getCode() / 100 == 3) {
      throw new IOException("HTTP " + answer.getCode() + ". Give the URL that it redirects to");
    }
    if (answer instanceof ClassicHttpResponse whole && whole.getEntity() == null) {
      whole.setEntity(new StringEntity(""));
    }
  }

  private static HttpConfig config(LineageSettings.Http http) {
    HttpConfig config = new HttpConfig();
    config.setUrl(http.url());
    config.setEndpoint(http.endpoint());
    config.setHeaders(http.headers());
    config.setUrlParams(http.urlParams());
    config.setCompression(http.gzip() ? HttpConfig.Compression.GZIP : null);
    if (http.apiKey() != null) {
      ApiKeyTokenProvider key = new ApiKeyTokenProvider();
      key.setApiKey(http.apiKey());
      config.setAuth(key);
    }
    return config;
  }
}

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
            : new HttpTransport(config((LineageSettings.Http) settings));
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

  private static HttpConfig config(LineageSettings.Http http) {
    HttpConfig config = new HttpConfig();
    config.setUrl(http.url());
    config.setEndpoint(http.endpoint());
    config.setTimeoutInMillis(http.timeoutInMillis());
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

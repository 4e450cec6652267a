package io.icelift.error;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;

/** Masks each string by itself: in finished JSON, escapes would hide a secret. */
public final class RedactingSerializer extends JsonSerializer<String> {
  @Override
  public void serialize(String text, JsonGenerator json, SerializerProvider provider)
      throws IOException {
    json.writeString(Secrets.redact(text));
  }
}

package io.icelift.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.settings.ServerSettings.Role;
import io.icelift.settings.ServerSettings.Token;
import io.javalin.http.TooManyRequestsResponse;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class AuthenticationTest {
  @Test
  void guessingShutsOutShortTokensForAMinuteAndLongOnesNever() {
    Token weak = new Token("weak", Role.ADMIN, "short-token");
    Token strong = new Token("strong", Role.ADMIN, "0123456789abcdef".repeat(2));
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    Authentication tokens = new Authentication(List.of(weak, strong), now::get);

    for (int i = 0; i < 2 * Guesses.MOST; i++) {
      assertThat(tokens.find("stale")).isEmpty();
    }
    assertThat(tokens.find(weak.secret())).contains(weak);
    for (int i = 1; i < Guesses.MOST; i++) {
      assertThat(tokens.find("guess-" + i)).isEmpty();
    }

    for (String offered : List.of("another", weak.secret())) {
      assertThatThrownBy(() -> tokens.find(offered))
          .isInstanceOf(TooManyRequestsResponse.class)
          .hasMessageContaining("Wait a minute");
    }
    assertThat(tokens.find(strong.secret())).contains(strong);
    now.set(Instant.EPOCH.plus(Guesses.WITHIN));
    assertThat(tokens.find(weak.secret())).contains(weak);
  }
}

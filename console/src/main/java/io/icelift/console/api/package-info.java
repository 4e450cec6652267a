/** The JSON API under {@code /v1}, and its description in OpenAPI. */
@NullMarked
package io.icelift.console.api;

import org.jspecify.annotations.NullMarked;

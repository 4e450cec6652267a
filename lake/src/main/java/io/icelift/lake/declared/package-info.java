/** Tables as YAML files declare them: the model, and the way from text to it and back. */
@NullMarked
package io.icelift.lake.declared;

import org.jspecify.annotations.NullMarked;

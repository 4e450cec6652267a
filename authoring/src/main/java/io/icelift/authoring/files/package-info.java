/** Config rows as YAML, CSV and xlsx files. */
@NullMarked
package io.icelift.authoring.files;

import org.jspecify.annotations.NullMarked;

/** Tells the operator's webhook of failures. */
@NullMarked
package io.icelift.alert;

import org.jspecify.annotations.NullMarked;

/** What a reconcile is asked, and what it finds. */
@NullMarked
package io.icelift.reconcile;

import org.jspecify.annotations.NullMarked;

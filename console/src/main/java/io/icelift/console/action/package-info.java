/**
 * What pages and the API can ask and do, as records. It applies the editor's limits and masks
 * secrets.
 */
@NullMarked
package io.icelift.console.action;

import org.jspecify.annotations.NullMarked;

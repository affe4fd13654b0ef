/** An application on Boot's defaults, which knows nothing of Molt, and the probes inside it. */
@NullMarked
package dev.molt.drills.stock;

import org.jspecify.annotations.NullMarked;

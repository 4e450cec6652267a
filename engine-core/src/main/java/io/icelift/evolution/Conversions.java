package io.icelift.evolution;

import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;

/** Which types' values go into which columns. */
public final class Conversions {
  public static final Set<TypeID> NUMBERS =
      Set.of(TypeID.INTEGER, TypeID.LONG, TypeID.FLOAT, TypeID.DOUBLE, TypeID.DECIMAL);

  private Conversions() {}

  /** Whether values go from one primitive type into the other without the config asking. */
  public static boolean isImplicit(Type from, Type to) {
    return from.equals(to)
        || from.typeId() == TypeID.UNKNOWN
        || (NUMBERS.contains(from.typeId()) && NUMBERS.contains(to.typeId()))
        || (from.typeId() == TypeID.STRING && to.typeId() == TypeID.UUID);
  }
}

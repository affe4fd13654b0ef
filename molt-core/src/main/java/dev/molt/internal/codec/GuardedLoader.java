package dev.molt.internal.codec;

/** Finds only allowed classes, for a library that looks up the names that it reads. */
final class GuardedLoader extends ClassLoader {
  private final AllowedClasses allowed;

  GuardedLoader(AllowedClasses allowed, ClassLoader parent) {
    super(parent);
    this.allowed = allowed;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!allowed.allows(name)) {
      // An error, because after an exception Jackson tries its own class loader.
      throw new NoClassDefFoundError("The value names a class that is not allowed.");
    }
    return Class.forName(name, false, getParent());
  }
}

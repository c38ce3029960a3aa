package dev.bellows.kernel.expression;

import java.io.Serializable;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/**
 * A public static method that gives one row's value. It takes a word as {@code long} or {@code
 * int}, a floating value as {@code double}, and a byte string as {@code byte[], long slice}. It
 * returns {@code long}, {@code int}, {@code boolean} or {@code double}; a byte string result is a
 * slice of its first argument. It never throws or allocates.
 */
public record RowFunction(String owner, String name, String descriptor, boolean partial)
    implements Serializable {

  /** The method may return {@link Expression#UNFINISHED}. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  public @interface Partial {}

  public static RowFunction of(Class<?> owner, String name) {
    for (Method method : owner.getMethods()) {
      if (method.getName().equals(name) && Modifier.isStatic(method.getModifiers())) {
        return new RowFunction(
            org.objectweb.asm.Type.getInternalName(owner),
            name,
            org.objectweb.asm.Type.getMethodDescriptor(method),
            method.isAnnotationPresent(Partial.class));
      }
    }
    throw new IllegalArgumentException(owner.getName() + " has no static method " + name);
  }
}

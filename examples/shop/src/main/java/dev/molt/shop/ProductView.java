package dev.molt.shop;

import java.io.Serializable;

/** What a product page shows. The shop's cache manager stores it by JDK serialization. */
record ProductView(long id, String name, String category, String description, long priceCents)
    implements Serializable {}

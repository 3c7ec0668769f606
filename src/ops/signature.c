#include "ops/signature.h"

struct domain {
    char name[28];
    int newest_opset;
};

#include "ops/signatures.inc"

const size_t op_signature_count = ARRAY_LEN(op_signatures);

enum op_domain op_domain_from_name(const char *name)
{
    if (!*name)
        return DOMAIN_ONNX;
    for (enum op_domain domain = DOMAIN_ONNX; domain < DOMAIN_CUSTOM; domain++)
        if (same_text(domains[domain].name, name))
            return domain;
    return DOMAIN_CUSTOM;
}

const char *op_domain_name(enum op_domain domain)
{
    return domain < DOMAIN_CUSTOM ? domains[domain].name : "custom";
}

int op_newest_opset(enum op_domain domain)
{
    return domain < DOMAIN_CUSTOM ? domains[domain].newest_opset : 0;
}

static int compare(const struct op_signature *signature, enum op_domain domain, const char *name)
{
    if (signature->domain != domain)
        return signature->domain < domain ? -1 : 1;
    return strcmp(signature->name, name);
}

const struct op_signature *op_versions(enum op_domain domain, const char *name, size_t *count)
{
    size_t first = 0, end = op_signature_count;

    while (first < end) {
        size_t middle = (first + end) / 2;

        if (compare(&op_signatures[middle], domain, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < op_signature_count && compare(&op_signatures[end], domain, name) == 0)
        end++;
    *count = end - first;
    return *count ? &op_signatures[first] : NULL;
}

const struct op_signature *op_find(enum op_domain domain, const char *name, int64_t opset)
{
    size_t count;
    const struct op_signature *versions = op_versions(domain, name, &count);

    while (count--)
        if (versions[count].since <= opset)
            return &versions[count];
    return NULL;
}

static const struct op_formal *formal_at(const struct op_formal *list, uint32_t count,
                                         uint32_t slot)
{
    if (slot < count)
        return &list[slot];
    return count && list[count - 1].presence == FORMAL_VARIADIC ? &list[count - 1] : NULL;
}

const struct op_formal *op_input(const struct op_signature *signature, uint32_t slot)
{
    return formal_at(op_inputs(signature), signature->n_inputs, slot);
}

const struct op_formal *op_output(const struct op_signature *signature, uint32_t slot)
{
    return formal_at(op_outputs(signature), signature->n_outputs, slot);
}

const struct op_attribute *op_attribute(const struct op_signature *signature, const char *name)
{
    for (size_t i = 0; i < signature->n_attributes; i++) {
        const struct op_attribute *attribute = &op_attributes(signature)[i];

        if (same_text(attribute->name, name))
            return attribute;
    }
    return NULL;
}

{# The product of a row of constants with the first three lanes of `vector`, in a fixed order. #}
{% component compare.dot(row, vector) %}
{{ row[0] | literal(type="float") }} * {{ vector }}.s0 + {{ row[1] | literal(type="float") }} * {{ vector }}.s1 + {{ row[2] | literal(type="float") }} * {{ vector }}.s2{% endcomponent %}

{# A function that multiplies by `matrix`. #}
{% component compare.transform(name, matrix) %}
INLINE float3 {{ name }}(float3 v)
{
    return (float3)(
        {{ <compare.dot row={matrix[0]} vector="v"/> }},
        {{ <compare.dot row={matrix[1]} vector="v"/> }},
        {{ <compare.dot row={matrix[2]} vector="v"/> }});
}{% endcomponent %}

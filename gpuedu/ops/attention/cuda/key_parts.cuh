// What one query has made of a part of the keys: online softmax's state, with no division yet.
// In scratch memory a query's parts lie side by side, and the queries run on from head to head.
struct alignas(32) Part {
    float result[HEAD], top, sum;
};
